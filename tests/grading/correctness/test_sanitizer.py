"""On a GPU, a file that the simulator cannot run is checked by compute-sanitizer."""

import shutil

import pytest

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(not shutil.which("compute-sanitizer"), reason="no compute-sanitizer"),
]

UNSIMULATED = """__global__ void odd(const float* A, float* C, int N) {
    float* scratch = (float*)alloca(4 * (N % 3 + 1));
    for (int i = 0; i <= N % 3; ++i) scratch[i] = i;
    __shared__ float seen[64];
    @
    if (scratch[N % 2 * (N % 3)] + seen[63 - threadIdx.x] == -5.5f) C[0] = 0;
}"""


@pytest.mark.parametrize(
    ("statement", "verdict"),
    [
        ("seen[threadIdx.x] = A[0]; __syncthreads();", "accepted"),
        ("seen[threadIdx.x] = A[N]; __syncthreads();", "memory_error"),
        ("seen[threadIdx.x] = A[0];", "race"),
    ],
)
def test_it_finds_what_the_values_do_not_show(judge_body, statement, verdict):
    kernel = UNSIMULATED.replace("@", statement)
    result = judge_body("odd<<<1, 64>>>(A, C, N); ADD();", kernel, device="cuda")
    assert "races" not in result.checks
    if "memcheck" not in result.checks:
        pytest.skip("compute-sanitizer does not work on this machine")
    assert result.verdict == verdict
    assert verdict == "accepted" or result.findings[0].line in (10, 11)
