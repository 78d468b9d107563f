"""How far the cases go: past 65,535 in every size, and past LeetGPU's limits only for timing."""

from pathlib import Path

import pytest

from judge.grading.correctness.inspection import TELLING_BYTES
from judge.problem.catalogue import find_problems
from judge.problem.edges import fixed_specs, limits, stretched
from tests.support import submit

ROOT = Path(__file__).parents[3]

ROPE = """\
__global__ void turn(const float* Q, const float* c, const float* s, float* output, int D) {
    size_t row = (size_t)ROW * D;
    for (volatile int idle = 0; idle < IDLE; idle = idle + 1) {}
    for (int j = threadIdx.x; j < D; j += 32) {
        float partner = j < D / 2 ? -Q[row + j + D / 2] : Q[row + j - D / 2];
        output[row + j] = Q[row + j] * c[row + j] + partner * s[row + j];
    }
}
extern "C" void solve(float* Q, float* cos, float* sin, float* output, int M, int D) {
    turn<<<GRID, 32>>>(Q, cos, sin, output, D);
}
"""

HOST_SORT = """\
#include <algorithm>
#include <vector>
__global__ void token() {}
extern "C" void solve(float* data, int N) {
    std::vector<float> copy(N);
    cudaMemcpy(copy.data(), data, 4 * N, cudaMemcpyDeviceToHost);
    std::sort(copy.begin(), copy.end());
    cudaMemcpy(data, copy.data(), 4 * N, cudaMemcpyHostToDevice);
    token<<<1, 1>>>();
}
"""

CLIP_UP_TO_100_000 = """\
__global__ void clip(const float* input, float* output, float lo, float hi, int N) {
    int i = blockIdx.x * 100 + threadIdx.x;
    if (i < N) output[i] = fminf(fmaxf(input[i], lo), hi);
}
extern "C" void solve(const float* input, float* output, float lo, float hi, int N) {
    clip<<<min((N + 99) / 100, BLOCKS), 100>>>(input, output, lo, hi, N);
}
"""


@pytest.fixture
def judged(tmp_path):
    def run(slug, text, device="sim", speed=False, **macros):
        path = tmp_path / "solution.cu"
        path.write_text("".join(f"#define {k} {v}\n" for k, v in macros.items()) + text)
        return submit(slug, path, device=device, speed=speed, seed=1)

    return run


def test_rows_along_the_grids_second_dimension_overflow_it(judged):
    result = judged("rope", ROPE, ROW="blockIdx.y", GRID="dim3(1, M)", IDLE=0)
    assert result.verdict == "runtime_error"
    assert result.counterexample.sizes["M"] > 65535


def test_running_long_on_a_stretched_case_only_leaves_it_unreached(judged):
    idle = "(gridDim.x > 65535 ? 100 : 0)"
    result = judged("rope", ROPE, ROW="blockIdx.x", GRID="M", IDLE=idle)
    assert result.verdict == "accepted"
    assert [finding.severity for finding in result.findings] == ["note"]
    assert "M = 32," in result.findings[0].message


def test_sorting_on_the_host_breaks_the_rules(judged, device):
    result = judged("sort", HOST_SORT, device)
    assert (result.verdict, result.findings[0].kind) == ("rule_violation", "host_computed")


@pytest.mark.parametrize("problem", find_problems([ROOT]), ids=lambda problem: problem.slug)
def test_the_simulator_passes_65535_in_every_size_and_can_tell_who_computed(problem):
    shapes = [spec.shape for spec in fixed_specs(problem, 0)] + stretched(problem)
    for name, limit in limits(problem).items():
        assert max(shape[name] for shape in shapes) > 65535 or limit <= 65535
    assert max(map(problem.bytes, shapes)) >= TELLING_BYTES or not problem.device_output


def test_a_file_that_counts_on_leetgpus_limit_fails_only_when_timed(judged, device):
    assert judged("value_clipping", CLIP_UP_TO_100_000, device, BLOCKS=1000).verdict == "accepted"
    timed = judged("value_clipping", CLIP_UP_TO_100_000, device, speed=True, BLOCKS=1000)
    assert timed.verdict == "wrong_answer"
    assert any("keep to N <= 100,000" in finding.message for finding in timed.findings)


def test_untimed_cases_reach_their_own_limit(judged):
    short = judged("value_clipping", CLIP_UP_TO_100_000, BLOCKS=999)
    assert short.verdict == "wrong_answer"
    assert "beyond_untimed" not in [finding.kind for finding in short.findings]
