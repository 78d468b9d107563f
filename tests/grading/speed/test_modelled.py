"""Speed verdicts with no GPU."""

from pathlib import Path

import pytest

from judge.grading.scope import Scope
from judge.grading.speed.baseline_cost import count_source
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.result import Verdict
from judge.runner.backends.simulator import SimulatorBackend
from judge.sim.cost import LENIENCY
from judge.toolchain.source import Source
from tests.support import submit

WALK = (
    "__global__ void walk(const float* A, const float* B, float* C, int N) { for (int i = "
    "blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) "
    "C[i] = A[i] + B[i]; }"
)


@pytest.fixture
def modelled():
    def cost(slug, file):
        reference, source = Reference(find_problem(slug)), Source.load(file)
        with Scope() as scope:
            return count_source(scope, reference, SimulatorBackend(), source).cost

    return cost


def test_too_slow_names_its_cause_and_line(judge_body):
    result = judge_body("walk<<<1, 256>>>(A, B, C, N);", WALK, speed=True)
    assert (result.verdict, result.speed.modelled) == (Verdict.TOO_SLOW, True)
    cause = next(finding for finding in result.findings if finding.kind == "slow_cause")
    assert (cause.line, "1 block of 256 threads" in cause.message) == (6, True)


def test_the_baseline_s_own_kernel_costs_exactly_as_much(judge_body):
    assert judge_body(speed=True).speed.ratio == pytest.approx(1, rel=1e-6)


def test_a_grid_sized_from_the_gpu_passes(judge_body):
    body = (
        "int count; cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0);"
        "walk<<<8 * count, 256>>>(A, B, C, N);"
    )
    assert judge_body(body, WALK, speed=True).verdict is Verdict.ACCEPTED


def test_a_kernel_that_only_small_inputs_get_is_not_held_against_it(judge_body):
    body = "if (N < 2000000) walk<<<1, 256>>>(A, B, C, N); else ADD();"
    result = judge_body(body, WALK, speed=True)
    assert result.speed.ratio == pytest.approx(1, rel=0.01)
    assert "not_modelled" not in [finding.kind for finding in result.findings]


@pytest.mark.parametrize(
    "body",
    [
        "if (N > 1500000) walk<<<2, 256>>>(A, B, C, N); else ADD();",
        "ADD(); if (N > 1500000) walk<<<2, 256>>>(A, B, C, N);",
        "float a; cudaMemcpy(&a, A, 4, cudaMemcpyDeviceToHost);"
        "if (N > 1500000) walk<<<2, 256>>>(A, B, C, N); else ADD();",
    ],
)
def test_a_kernel_that_only_large_inputs_get_is_counted(modelled, vector_add_file, body):
    cost = modelled("vector_add", vector_add_file(body, WALK))
    assert (cost.representative, cost.causes[0].kind) == (True, "small_grid")
    assert cost.least_microseconds > 2000


def test_a_loop_that_only_large_inputs_enter_is_counted(modelled, vector_add_file):
    kernel = (
        "__global__ void both(const float* A, const float* B, float* C, int N) {"
        "int i = blockIdx.x * 256 + threadIdx.x;"
        "if (N < 1500000) { if (i < N) C[i] = A[i] + B[i]; }"
        "else if (i < 256) for (; i < N; i += 256) C[i] = A[i] + B[i]; }"
    )
    file = vector_add_file("both<<<(N + 255) / 256, 256>>>(A, B, C, N);", kernel)
    assert modelled("vector_add", file).least_microseconds > 2000


SUM = """
__global__ void __launch_bounds__(256, BLOCKS) sum(const float* input, float* output, int N) {
    float kept[64];
    const volatile float* values = input + blockIdx.x * 64 * 256 + threadIdx.x;
#pragma unroll
    for (int i = 0; i < 64; i++) kept[i] = values + i * 256 < input + N ? values[i * 256] : 0;
#pragma unroll 1
    for (int lap = 0; lap < 8; lap++) {
#pragma unroll
        for (int i = 0; i < 64; i++) kept[i] = kept[i] * (N > 0) + (N < lap - 8);  // spills
    }
    float total = 0;
#pragma unroll
    for (int i = 0; i < 64; i++) total += kept[i];
    for (int step = 16; step; step /= 2) total += __shfl_down_sync(~0u, total, step);
    if (threadIdx.x % 32 == 0) atomicAdd(output, total);
}
extern "C" void solve(const float* input, float* output, int N) {
    sum<<<(N + 64 * 256 - 1) / (64 * 256), 256>>>(input, output, N);
}
"""


def test_spills_are_charged_as_often_as_their_loop_runs(modelled, tmp_path):
    def cost(blocks):
        (tmp_path / "sum.cu").write_text(SUM.replace("BLOCKS", str(blocks)))
        return modelled("reduction", tmp_path / "sum.cu")

    roomy, crowded = cost(2), cost(8)
    assert (roomy.doubt, crowded.doubt, crowded.causes[0].kind) == (None, "spills", "spills")
    assert crowded.microseconds > 3 * roomy.microseconds
    kernel = crowded.kernels[0].counted
    (stores,) = (tally for tally in kernel.tallies if tally.operation == "spill_store")
    assert SUM.split("\n")[stores.line - 1].endswith("// spills")
    # With 32 registers, about 40 of the 64 values are stored before the loop and in each lap.
    assert 0.7 < stores.wavefronts / (kernel.blocks * 8) / (9 * 40) < 1.5


def test_where_the_model_is_unsure_it_awards_only_the_pass_mark(tmp_path):
    text = (Path(__file__).parents[3] / "solutions/reduction/accepted/streaming.cu").read_text()
    head, _, tail = text.rpartition("}")
    managed = "float* m; cudaMallocManaged(&m, 4); cudaFree(m);"
    (tmp_path / "solution.cu").write_text(f"{head}{managed}}}{tail}")
    result = submit("reduction", tmp_path / "solution.cu", device="sim", seed=1)
    assert (result.speed.tier, result.speed.ratio < 0.65) == ("pass", True)
    assert "awards no tier above the pass mark" in result.findings[0].message


def test_a_launch_that_fails_only_at_the_timed_size_is_the_verdict(judge_body):
    result = judge_body("ADD(); if (N > 20000000) add<<<1, 2048>>>(A, B, C, 1);", speed=True)
    assert (result.verdict, result.findings[0].kind) == ("runtime_error", "failed_launch")


def test_host_code_that_cannot_be_rehearsed_is_still_modelled(judge_body):
    result = judge_body("float a; cudaMemcpy(&a, A, 4, cudaMemcpyDeviceToHost); ADD();", speed=True)
    # The grid is guessed from the smaller runs. The copy adds a few microseconds.
    assert 1 < result.speed.ratio < 1.1


POINTER_LOOP = """
__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int col = blockIdx.x * 32 + threadIdx.x, row = blockIdx.y;
    if (row >= M || col >= K) return;
    float sum = 0;
    for (const float *a = A + row * N, *b = B + col; a < A + (row + 1) * N; ++a, b += K)
        sum += *a * *b;
    C[row * K + col] = sum;
}
extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    multiply<<<dim3((K + 31) / 32, M), 32>>>(A, B, C, M, N, K);
}
"""


def test_a_loop_that_the_ptx_leaves_rolled_is_not_refused(tmp_path):
    file = tmp_path / "solution.cu"
    file.write_text(POINTER_LOOP)
    result = submit("matrix_multiplication", file, device="sim", seed=1)
    assert result.verdict is Verdict.ACCEPTED
    assert result.speed.ratio > LENIENCY * result.speed.thresholds["pass"]
