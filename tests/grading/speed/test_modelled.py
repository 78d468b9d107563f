"""Speed verdicts with no GPU."""

import pytest

from judge.result import Verdict
from judge.sim.cost import LENIENCY
from tests.support import submit

WALK = (
    "__global__ void walk(const float* A, const float* B, float* C, int N) { for (int i = "
    "blockIdx.x * blockDim.x + threadIdx.x; i < N; i += gridDim.x * blockDim.x) "
    "C[i] = A[i] + B[i]; }"
)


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
    assert result.verdict is Verdict.ACCEPTED
    assert "not_modelled" in [finding.kind for finding in result.findings]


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
