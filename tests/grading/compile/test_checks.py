"""What the judge says before anything runs."""

import pytest

from judge.toolchain.nvcc import wheel_nvcc
from tests.support import submit

ARGUMENTS = "const float* A, const float* B, float* C, int N"


@pytest.fixture
def judge_text(tmp_path):
    def run(text, **options):
        (tmp_path / "mine.cu").write_text(text, encoding="utf-8")
        options = {"device": "sim", "speed": False, "seed": 1, **options}
        return submit("vector_add", tmp_path / "mine.cu", **options)

    return run


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("__global__ void k() {}", "no function named solve"),
        (f"void solve({ARGUMENTS}) {{}}", 'not declared extern "C"'),
        ('extern "C" void solve(float* A, float* C, int N) {}', "takes 3 arguments"),
        ('extern "C" void solve(float* A, float* B, float* C, size_t N) {}', "Argument 4"),
        (f'extern "C" __global__ void solve({ARGUMENTS}) {{}}', "__global__"),
        (f'void go(int);\nextern "C" void solve({ARGUMENTS}) {{ go(N); }}', "go(int) is declared"),
    ],
)
def test_a_bad_solve_gets_its_own_message(judge_text, text, said):
    result = judge_text(text)
    assert (result.verdict, result.cases) == ("compile_error", 0)
    assert said in result.findings[0].message


def test_qualifiers_names_overloads_and_main_do_not_matter(judge_text):
    result = judge_text(
        '#include "solve.h"\n'
        "__global__ void k(float* a, float* b, float* c, int n) {\n"
        "    for (int i = threadIdx.x; i < n; i += 256) c[i] = a[i] + b[i];\n}\n"
        'extern "C" void solve(float* __restrict__ x, float* y, float* z, const int n) {\n'
        "    k<<<1, 256>>>(x, y, z, n);\n}\n"
        "void solve() {}\nint main() { solve(); }\n"
    )
    assert result.verdict == "accepted"
    assert result.cases >= 200


def test_solve_h_stands_in_for_extern_c(vector_add_file, judge_text):
    text = vector_add_file(before='#include "solve.h"').read_text().replace('extern "C" ', "")
    assert judge_text(text).verdict == "accepted"


def test_an_error_is_placed_in_the_header_that_holds_it(judge_text, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/step.cuh").write_text("\n\nint broken = missing;\n")
    finding = judge_text('#include "step.cuh"\n', include=[tmp_path / "parts"]).findings[0]
    assert (finding.file, finding.line) == (str(tmp_path / "parts/step.cuh"), 3)
    assert "missing" in finding.message


def test_an_open_brace_is_not_blamed_on_the_judges_own_text(judge_text):
    result = judge_text(f'extern "C" void solve({ARGUMENTS}) {{\n')
    assert result.verdict == "compile_error"
    assert "judge" not in result.findings[0].message


@pytest.mark.parametrize(
    ("line", "named"),
    [("int a = 1\uff1b", "fullwidth semicolon"), ("int\u00a0a;", "no-break space")],
)
def test_a_pasted_look_alike_is_named(judge_text, line, named):
    finding = judge_text(f"// \u4e2d\u6587\uff1b\n{line}\n").findings[0]
    assert finding.line == 2
    assert named in finding.advice


def test_too_much_shared_memory_does_not_compile(judge_body):
    big = "__global__ void k(float* C, int N) { __shared__ float s[20000];"
    big += " s[N] = 1; *C = s[*(int*)C]; }"
    result = judge_body("k<<<1, 1>>>(C, N);", big)
    assert result.verdict == "compile_error"
    assert "shared" in result.findings[0].message


def test_a_library_that_is_not_allowed_breaks_the_rules(judge_body):
    declared = 'extern "C" int cublasCreate_v2(void**);'
    banned = judge_body("void* h; cublasCreate_v2(&h);", declared)
    assert (banned.verdict, banned.findings[0].kind) == ("rule_violation", "library")
    allowed = judge_body("void* h; cublasCreate_v2(&h);", declared, libraries=["cublas"])
    assert allowed.verdict == "unsupported"
    assert "cublas" in allowed.findings[0].message.lower()


@pytest.mark.parametrize(
    ("before", "named"),
    [
        ("__global__ void k() { add<<<1, 1>>>(0, 0, 0, 0); }", "dynamic parallelism"),
        ('__global__ void k() { asm volatile("barrier.cluster.arrive;"); }', "newer GPU"),
    ],
)
def test_what_the_simulator_lacks_is_not_a_compile_error(judge_body, before, named):
    result = judge_body("k<<<1, 1>>>(); ADD();", before)
    assert result.verdict == "unsupported"
    assert named in result.findings[0].message


def test_musa_names_work(vector_add_file, device):
    body = "float* s; musaMalloc(&s, 4); ADD(); musaError_t e = musaFree(s); (void)e;"
    file = vector_add_file(body, "#include <musa_runtime.h>", "solution.mu")
    result = submit("vector_add", file, device=device, speed=False, seed=1)
    assert result.verdict == "accepted"


@pytest.mark.second_toolkit
def test_the_wheels_nvcc_judges_too(judge_body, monkeypatch):
    if wheel_nvcc() is None:
        pytest.skip("NVIDIA's nvcc wheel is not installed")
    monkeypatch.setenv("JUDGE_NVCC", str(wheel_nvcc()))
    result = judge_body()
    assert (result.verdict, result.environment["nvcc"][:4]) == ("accepted", "13.2")
