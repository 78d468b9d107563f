"""How far the cases go: to every limit, and past LeetGPU's limits only for timing."""

import dataclasses
import shutil
from pathlib import Path

import numpy as np
import pytest

from judge.grading.correctness import shrinking
from judge.grading.correctness.budget import LIMITS
from judge.grading.correctness.inspection import TELLING_BYTES
from judge.grading.correctness.suite import Scale, TestSuite
from judge.problem.catalogue import find_problem, find_problems
from judge.problem.edges import fixed_specs
from judge.problem.limits import limit_specs, limits
from judge.runner.backend import Engine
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
    def run(slug, text, device="sim", speed=False, full_size=False, **macros):
        path = tmp_path / "solution.cu"
        path.write_text("".join(f"#define {k} {v}\n" for k, v in macros.items()) + text)
        return submit(slug, path, device=device, speed=speed, full_size=full_size)

    return run


def test_rows_along_the_grids_second_dimension_overflow_it(judged):
    result = judged("rope", ROPE, ROW="blockIdx.y", GRID="dim3(1, M)", IDLE=0)
    assert result.verdict == "runtime_error"
    assert result.counterexample.sizes["M"] > 65535


def test_a_capped_grid_is_found_at_full_size_and_shrunk(judge_body, device, monkeypatch):
    monkeypatch.setitem(shrinking.SECONDS, Scale.FULL, 600)
    capped = "add<<<min((N + 63) / 64, 65535), 64>>>(A, B, C, N);"
    result = judge_body(capped, device=device, full_size=True)
    assert (result.verdict, result.counterexample.sizes) == ("wrong_answer", {"N": 65535 * 64 + 1})


def test_an_endless_loop_at_full_size_is_a_time_limit(judge_body, monkeypatch):
    limits = dataclasses.replace(LIMITS[Engine.SIMULATOR], case=5_000_000, per_element=4, large=0)
    monkeypatch.setitem(LIMITS, Engine.SIMULATOR, limits)
    spin = "__global__ void spin(float* C) { for (int i = 0; C; ++i) *(volatile float*)C = i; }"
    result = judge_body("if (N > 2000000) spin<<<1, 1>>>(C); ADD();", spin, full_size=True)
    assert result.verdict == "time_limit"


PRODUCT = """\
__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y;
    if (col >= K) return;
    float sum = 0;
    for (int i = 0; i < (M > 500 && K > 500 ? min(N, TERMS) : N); ++i)
        sum += A[row * N + i] * B[i * K + col];
    C[row * K + col] = sum;
}
extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    multiply<<<dim3((K + 31) / 32, M), 32>>>(A, B, C, M, N, K);
}
"""


@pytest.mark.parametrize(("terms", "verdict"), [(1024, "accepted"), (1000, "wrong_answer")])
def test_a_product_too_large_to_run_whole_is_checked_on_a_sample_of_blocks(
    judged, tmp_path, monkeypatch, terms, verdict
):
    # A quick machine would shrink the failure to a size that runs whole.
    monkeypatch.setitem(shrinking.SECONDS, Scale.FULL, 0)
    folder = Path(shutil.copytree(ROOT / "problems/matrix_multiplication", tmp_path / "product"))
    with (folder / "problem.yaml").open("a") as definition:
        definition.write('untimed: ["max(M, N, K) <= 1024"]\n')
    result = judged(folder, PRODUCT, full_size=True, TERMS=terms)
    assert (result.verdict, result.unchecked) == (verdict, ())
    assert any("a sample of the blocks" in f.message for f in result.findings) == (terms < 1024)


THROUGH_SCRATCH = """__global__ void take(const float* from, float* to, int N, int turn) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < N) to[i] = from[(i + turn) % N];
}"""


@pytest.mark.parametrize(
    ("reserve", "most_blocks", "verdict", "is_checked"),
    [
        (10**9, 10**6, "accepted", True),
        (10**9, 10**4, "wrong_answer", True),
        (0, 10**4, "accepted", False),
    ],
)
def test_a_case_whose_sample_shows_no_answer_runs_whole_from_the_reserve(
    judge_body, monkeypatch, reserve, most_blocks, verdict, is_checked
):
    small = dataclasses.replace(LIMITS[Engine.SIMULATOR], large=0, per_element=0, reserve=reserve)
    monkeypatch.setitem(LIMITS, Engine.SIMULATOR, small)
    body = f"""float* S; cudaMalloc(&S, 4 * N); cudaMemset(S, 0, 4 * N); ADD();
    take<<<min(N / 256 + 1, {most_blocks}), 256>>>(C, S, N, N / 3);
    take<<<N / 256 + 1, 256>>>(S, C, N, N - N / 3); cudaFree(S);"""
    result = judge_body(body, THROUGH_SCRATCH)
    kinds = [finding.kind for finding in result.findings]
    assert (result.verdict, "checks_skipped" not in kinds) == (verdict, is_checked)


HALF_WHEN_LONG = """\
#include <cuda_fp16.h>
__global__ void add_up(const float* input, float* output, int N) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < N) atomicAdd(output, N > 100000 ? (float)(half)input[i] : input[i]);
}
extern "C" void solve(const float* input, float* output, int N) {
    add_up<<<(N + 255) / 256, 256>>>(input, output, N);
}
"""


def test_half_precision_on_long_inputs_only_is_refused(judged):
    result = judged("reduction", HALF_WHEN_LONG)
    assert (result.verdict, result.counterexample.pattern) == ("wrong_answer", "few_nonzero")


def test_small_cases_hold_minus_zero_tiny_values_and_a_constant_that_is_not_round():
    inputs = [case.inputs["A"] for case in TestSuite(find_problem("vector_add"), 1).small_cases()]
    values = np.concatenate(inputs)
    assert np.signbit(values[values == 0]).any()
    assert np.float32(1e-20) in values
    assert ((values > 0) & (values < np.finfo(np.float32).tiny)).any()
    rows = (case.inputs["input"] for case in TestSuite(find_problem("softmax"), 1).small_cases())
    assert any(a.size > 9 and np.ptp(a) == 0 and a[0] > 9 and a[0] % 1 for a in rows)


def test_sorting_on_the_host_breaks_the_rules(judged, device):
    result = judged("sort", HOST_SORT, device)
    assert (result.verdict, result.findings[0].kind) == ("rule_violation", "host_computed")


@pytest.mark.parametrize("problem", find_problems([ROOT]), ids=lambda problem: problem.slug)
def test_the_simulator_passes_65535_in_every_size_and_can_tell_who_computed(problem):
    shapes = [spec.shape for spec in fixed_specs(problem, 0) + limit_specs(problem, 0)]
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
