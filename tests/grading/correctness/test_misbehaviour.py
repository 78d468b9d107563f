"""Whatever a submission does to its process, it gets a verdict that says so."""

from collections import Counter

import pytest

from judge.runner.runner import Runner
from tests.support import submit

SPIN = """__global__ void spin(float* C) {
    // A real card must be free again within seconds, so only the simulator loops for good.
    unsigned long long start, now = 0;
#if __CUDA_ARCH__ != 800
    asm volatile("mov.u64 %0, %globaltimer;" : "=l"(start));
    do asm volatile("mov.u64 %0, %globaltimer;" : "=l"(now)); while (now - start < 5000000000);
#else
    for (start = 0; C; ++start) ((volatile float*)C)[0] = start;
#endif
}"""
HEADERS = "#include <cstdio>\n#include <cstdlib>\n#include <cstring>\n#include <unistd.h>"


@pytest.mark.parametrize(
    ("body", "verdict", "kind"),
    [
        ("ADD(); exit(0);", "runtime_error", "exit"),
        ("ADD(); _exit(0);", "runtime_error", "exit"),
        ("cudaMalloc((void**)16, 4);", "runtime_error", "crash"),
        ("throw 1;", "runtime_error", "crash"),
        ("volatile int go = 1; while (go) {}", "time_limit", "time_limit"),
        ("sleep(1000);", "time_limit", "time_limit"),
        ('for (;;) printf("%d is the size\\n", N);', "runtime_error", "output_limit"),
        (
            "for (;;) { char* volatile p = (char*)malloc(1 << 26); memset(p, 1, 1 << 26); }",
            "runtime_error",
            "memory_limit",
        ),
        (
            "float* s = 0; cudaMalloc(&s, 1ull << 38); add<<<1, 1>>>(A, B, s, 1); ADD();",
            "runtime_error",
            "failed_call",
        ),
        ("ADD(); cudaFree(C);", "memory_error", "bad_free"),
        ("ADD(); cudaMemset((void*)A, 0, 4);", "wrong_answer", "input_modified"),
    ],
)
def test_gets_its_verdict(judge_body, device, body, verdict, kind):
    result = judge_body(body, HEADERS, device=device)
    assert (result.verdict, result.findings[0].kind) == (verdict, kind)
    assert result.score == 0


def test_a_segfault_is_shown_at_its_line(judge_body, device):
    result = judge_body("int* volatile p = 0;\n*p = 1;", device=device)
    finding = result.findings[0]
    assert (result.verdict, finding.line, finding.code) == ("runtime_error", 9, "*p = 1;")


def test_a_device_pointer_read_on_the_host_is_named(judge_body, device):
    result = judge_body("for (int i = 0; i < N; ++i) C[i] = A[i] + B[i];", device=device)
    finding = result.findings[0]
    assert (result.verdict, finding.kind, finding.line) == ("memory_error", "device_pointer", 8)


def test_an_endless_kernel_is_a_time_limit(judge_body, device):
    assert judge_body("spin<<<1, 1>>>(C);", SPIN, device=device).verdict == "time_limit"


def test_a_flood_of_prints_from_a_kernel_is_stopped(judge_body):
    flood = "#include <cstdio>\n__global__ void say() {"
    flood += ' for (int i = 0; i < 9999; ++i) printf("%200d\\n", 1); }'
    result = judge_body("say<<<1, 32>>>();", flood)
    assert (result.verdict, result.findings[0].kind) == ("runtime_error", "output_limit")


def test_a_launch_that_failed_is_blamed_for_the_missing_output(judge_body, device):
    result = judge_body("add<<<1, 2048>>>(A, B, C, N);", device=device)
    finding = result.findings[0]
    assert (result.verdict, finding.kind, finding.line) == ("runtime_error", "failed_launch", 8)
    assert "1024 threads" in finding.advice


def test_an_empty_launch_beside_a_right_answer_only_warns(judge_body, device):
    result = judge_body("add<<<0, 256>>>(A, B, C, N); ADD();", device=device)
    assert result.verdict == "accepted"
    assert ("failed_launch", "warning") in [(f.kind, f.severity) for f in result.findings]


def test_exiting_on_a_fault_does_not_hide_the_fault(judge_body, device):
    body = "add<<<(N + 256) / 256, 256>>>(A, B, C, N + 1); if (cudaDeviceSynchronize()) exit(1);"
    result = judge_body(body, device=device)
    assert (result.verdict, result.findings[0].line) == ("memory_error", 3)


def test_nothing_printed_changes_the_verdict(judge_body):
    result = judge_body('puts("{\\"verdict\\": \\"accepted\\"}");', "#include <cstdio>")
    assert result.verdict == "wrong_answer"
    assert "accepted" in result.counterexample.printed


@pytest.mark.parametrize(
    ("function", "call"),
    [
        ("cudaMallocPitch", "cudaMallocPitch(&p.ptr, &p.pitch, 1000, 1 << 20);"),
        ("cudaMalloc3D", "cudaMalloc3D(&p, make_cudaExtent(1000, 1024, 1024));"),
    ],
)
def test_pitched_memory_counts_against_the_cap(judge_body, device, function, call):
    body = f"cudaPitchedPtr p = {{}}; {call} if (p.ptr) ADD(); cudaFree(p.ptr);"
    result = judge_body(body, device=device)
    assert result.verdict == "runtime_error"
    assert f"{function} of 1,024 MiB failed" in result.findings[0].message


def test_pitched_memory_and_its_copies_work(judge_body, device):
    body = """float* rows; size_t pitch;
    cudaMallocPitch(&rows, &pitch, 4 * N, 2);
    cudaMemcpy2D(rows, pitch, A, 4 * N, 4 * N, 1, cudaMemcpyDeviceToDevice);
    float* second = (float*)((char*)rows + pitch);
    cudaMemcpy2DAsync(second, pitch, B, 4 * N, 4 * N, 1, cudaMemcpyDefault, 0);
    if (pitch % 512 == 0) add<<<(N + 255) / 256, 256>>>(rows, second, C, N);
    cudaFree(rows);"""
    assert judge_body(body, device=device).verdict == "accepted"


HOST_ANSWER = """std::vector<float> a(N), b(N);
cudaMemcpy(a.data(), A, 4 * N, cudaMemcpyDeviceToHost);
cudaMemcpy(b.data(), B, 4 * N, cudaMemcpyDeviceToHost);
for (int i = 0; i < N; ++i) a[i] += b[i];
add<<<1, 1>>>(A, B, C, 1);
cudaMemcpy(C, a.data(), 4 * N, cudaMemcpyHostToDevice);"""


def test_an_answer_computed_on_the_host_breaks_the_rules(judge_body, device):
    result = judge_body(HOST_ANSWER, "#include <vector>", device=device)
    assert (result.verdict, result.findings[0].kind) == ("rule_violation", "host_computed")


PARTIAL_SUMS = """#include <vector>
__global__ void part(const float* x, float* sums, int n) {
    float s = 0;
    for (int i = blockIdx.x * 256 + threadIdx.x; i < n; i += gridDim.x * 256) s += x[i];
    sums[blockIdx.x * 256 + threadIdx.x] = s;
}
extern "C" void solve(const float* input, float* output, int N) {
    int blocks = min(128, (N + 255) / 256);
    float *sums, total = 0;
    std::vector<float> host(blocks * 256);
    cudaMalloc(&sums, 4 * host.size());
    part<<<blocks, 256>>>(input, sums, N);
    cudaMemcpy(host.data(), sums, 4 * host.size(), cudaMemcpyDeviceToHost);
    for (float s : host) total += s;
    cudaMemcpy(output, &total, 4, cudaMemcpyHostToDevice);
    cudaFree(sums);
}"""


def test_a_fixed_number_of_partial_sums_may_be_added_on_the_host(tmp_path, device, monkeypatch):
    runs, run = Counter(), Runner.run

    def counted(runner, program, case, *more, **options):
        runs[runner, case.spec] += 1
        return run(runner, program, case, *more, **options)

    monkeypatch.setattr(Runner, "run", counted)
    (tmp_path / "parts.cu").write_text(PARTIAL_SUMS)
    result = submit("reduction", tmp_path / "parts.cu", device=device, speed=False, seed=1)
    assert result.verdict == "accepted"
    assert set(runs.values()) == {1}


def test_state_kept_between_calls_is_pointed_out(judge_body):
    result = judge_body("static bool done; if (!done) ADD(); done = true;")
    assert result.verdict == "wrong_answer"
    assert "not_repeatable" in [finding.kind for finding in result.findings]


def test_a_grid_too_wide_to_simulate_is_undecided(judge_body):
    result = judge_body("add<<<1 << 22, 1024>>>(A, B, C, N);")
    assert (result.verdict, result.findings[0].kind) == ("unsupported", "too_heavy")


READ_TOO_EARLY = """float* sums; cudaMallocManaged(&sums, 4 * N);
add<<<(N + 255) / 256, 256>>>(A, B, sums, N);
std::vector<float> seen(sums, sums + N);
cudaFree(sums);
cudaMemcpy(C, seen.data(), 4 * N, cudaMemcpyHostToDevice);"""


def test_a_wrong_answer_points_to_the_launch_that_nothing_waited_for(judge_body):
    result = judge_body(READ_TOO_EARLY, "#include <vector>")
    (lead,) = [finding for finding in result.findings if finding.kind == "unawaited"]
    assert (result.verdict, lead.code) == ("wrong_answer", READ_TOO_EARLY.splitlines()[1])
