"""Advice names the mistake in front of it, and a guess appears only if the evidence fits it."""

from pathlib import Path

import pytest

from tests.support import submit

PRODUCT = """
__global__ void multiply(const float* A, const float* B, float* C, int M, int N, int K) {
    int row = blockIdx.y, col = blockIdx.x * 32 + threadIdx.x;
    if (col >= COLUMNS) return;
    float sum = 0;
    for (int i = 0; i < SHARED; i++) sum += A[row * SHARED + i] * B[i * STRIDE + col];
    C[row * COLUMNS + col] = sum;
}
extern "C" void solve(const float* A, const float* B, float* C, int M, int N, int K) {
    multiply<<<dim3((COLUMNS + 31) / 32, M), 32>>>(A, B, C, M, N, K);
}
"""
ATTENTION = """
__global__ void attend(const float* Q, const float* K, const float* V, float* out, int N, int d) {
    const size_t head = (size_t)blockIdx.y * N * d, row = head + blockIdx.x * d;
    float most = -INFINITY, total = 0, sum = 0;
    for (int j = 0; j < N; j++) {
        float score = 0;
        for (int c = 0; c < d; c++) score += Q[row + c] * K[head + j * d + c] * rsqrtf(d);
        const float next = fmaxf(most, score), shrink = expf(most - next);
        total = total * shrink + expf(score - next);
        sum = sum * FACTOR + expf(score - next) * V[head + j * d + threadIdx.x];
        most = next;
    }
    out[row + threadIdx.x] = sum / total;
}
extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int H, int N,
                      int d) {
    attend<<<dim3(N, H), d>>>(Q, K, V, output, N, d);
}
"""


@pytest.fixture
def judged(tmp_path):
    def run(slug, text, **macros):
        defines = "".join(f"#define {name} {value}\n" for name, value in macros.items())
        (tmp_path / "solution.cu").write_text(defines + text)
        return submit(slug, tmp_path / "solution.cu", device="sim", speed=False, seed=1)

    return run


def advice_of(result):
    return " ".join(finding.advice or "" for finding in result.findings)


def test_a_guess_may_try_sizes_for_which_the_problem_has_no_shapes(judged):
    """Exchanging the padding and the stride gives a stride of zero."""
    starter = Path(__file__).parents[3] / "problems/max_pool_2d/starter.cu"
    assert judged("max_pool_2d", starter.read_text()).verdict == "wrong_answer"


def test_sizes_that_changed_places_are_named(judged):
    result = judged("matrix_multiplication", PRODUCT, COLUMNS="N", SHARED="K", STRIDE="N")
    assert "if N and K are exchanged" in result.findings[-1].message
    assert advice_of(result).strip() == (
        "In this problem, A is M x N, B is N x K and C is M x K. "
        "N is the dimension that A and B share."
    )


def test_one_wrong_stride_is_not_taken_for_exchanged_sizes(judged):
    result = judged("matrix_multiplication", PRODUCT, COLUMNS="K", SHARED="N", STRIDE="N")
    assert result.verdict in ("wrong_answer", "memory_error")
    assert "swapped_sizes" not in [finding.variant for finding in result.findings]


@pytest.mark.parametrize(("factor", "is_named"), [("1", True), ("0.5f", False)])
def test_a_known_mistake_is_named_only_for_its_own_answer(judged, factor, is_named):
    result = judged("flash_attention", ATTENTION, FACTOR=factor)
    assert (result.verdict, result.cases) == ("wrong_answer", 1)  # the worked example shows it
    assert ("running sum of weighted values is not" in result.findings[-1].message) is is_named


def test_a_blocking_copy_during_capture_is_named(judged):
    folder = Path(__file__).parents[3] / "solutions" / "graph_replay"
    text = (folder / "accepted" / "baseline.cu").read_text()
    copy = "cudaMemcpy(scratch, state, 4, cudaMemcpyDeviceToDevice);"
    blocking = "#define cudaStreamCreateWithFlags(s, flags) cudaStreamCreate(s)\n"
    text = text.replace("cudaStreamEndCapture(", f"{copy} cudaStreamEndCapture(")
    result = judged("graph_replay", text.replace('extern "C"', f'{blocking}extern "C"'))
    assert "not allowed during capture. Use cudaMemcpyAsync" in result.findings[0].advice
    assert copy in result.findings[0].code


@pytest.mark.parametrize(
    ("before", "body", "line", "said"),
    [
        ("int lanes() { return warpSize; }", "ADD();", 6, "Host code uses warpSize"),
        ("", "C += threadIdx.x; ADD();", 8, "Host code uses threadIdx"),
        ("void helper(int);", "helper(N);", 8, "helper(int) is declared and used"),
    ],
)
def test_a_missing_symbol_has_its_line(judge_body, before, body, line, said):
    result = judge_body(body, before)
    assert (result.verdict, result.findings[0].line) == ("compile_error", line)
    assert result.findings[0].message.startswith(said)


@pytest.mark.parametrize(
    "helper",
    [
        "void run(float* C) { add<<<1, 2048>>>(C, C, C, 1); }",
        "template <class T> __global__ void k(T*) {}\nvoid run(float* C) { k<<<1, 2048>>>(C); }",
        "void run(float* C) { cudaMemcpy(C, C, 4, cudaMemcpyKind(77)); }",
    ],
)
def test_a_call_that_fails_in_a_helper_is_shown_there(judge_body, helper):
    assert judge_body("run(C);", helper).findings[0].code.startswith("void run(")


def test_wrong_indices_are_shown_before_the_values_that_follow_from_them(judged):
    right = Path("solutions/moe_gating/accepted/baseline.cu").read_text()
    smallest_first = right.replace("[rank]", "[k - 1 - rank]")
    assert judged("moe_gating", smallest_first).counterexample.mismatch.output == "topk_indices"
