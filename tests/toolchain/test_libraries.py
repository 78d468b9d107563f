"""A library counts only if solve can reach it."""

import pytest

# Much quicker to compile than the real ones, and made in the same way: Thrust calls CUB.
LIBRARIES = """
extern "C" { int cufftPlan1d(), curandGenerate(), cusparseCreate(), cudnnCreate(), cublasSgemm(); }
namespace cub {
template <class T> __global__ void ScanKernel(T*) {}
template <class T> void Scan(T* x) { ScanKernel<<<1, 1>>>(x); }
template <class T> __device__ T WarpSum(T x) { return x; }
}
namespace thrust { template <class T> void scan(T* x) { cub::Scan(x); } }
__global__ void own(int* x) { *x = cub::WarpSum(*x); }
"""


def test_indirect_calls_count_and_main_does_not(build):
    made = build(
        LIBRARIES
        + """
        static int through_a_pointer() { return cufftPlan1d(); }
        int (*table[])() = {through_a_pointer};
        struct Base { virtual int run() = 0; };
        struct Derived : Base { int run() override { return curandGenerate(); } };
        template <class T> int templated(T) { return cusparseCreate(); }
        static int at_start = cudnnCreate();
        extern "C" void solve(int* x, int n) {
            Base* base = new Derived;
            own<<<1, 1>>>(x + table[n]() + base->run() + templated(n));
        }
        int main() { thrust::scan((int*)0); return cublasSgemm(); }
        """
    )
    assert made.libraries == {"cufft", "curand", "cusparse", "cudnn"}
    assert "cublasSgemm" not in made.symbols.needed


@pytest.mark.parametrize(("call", "library"), [("cub::Scan", "cub"), ("thrust::scan", "thrust")])
def test_the_library_that_solve_calls_is_the_one_named(build, call, library):
    text = f'extern "C" void solve(int* x) {{ {call}(x); }}\nint main() {{ thrust::scan(""); }}'
    assert build(LIBRARIES + text).libraries == {library}


def test_with_the_real_libraries_thrust_is_not_taken_for_cub(build):
    made = build(
        "#include <thrust/execution_policy.h>\n#include <thrust/scan.h>\n"
        'extern "C" void solve(int* x) { thrust::inclusive_scan(thrust::device, x, x + 9, x); }\n'
        "int main() { size_t n; cub::DeviceScan::InclusiveSum(0, n, &n, &n, 1); }"
    )
    assert made.libraries == {"thrust"}


CHECKED_BY_CUBLAS = """
#include <cublas_v2.h>
#include <cstdio>
#define CUBLAS_CHECK(call) if (cublasStatus_t s = (call); s != CUBLAS_STATUS_SUCCESS) report(s)
void report(cublasStatus_t status) { puts(cublasGetStatusString(status)); }
void reference(const float* A, const float* B, float* C, int N) {
    cublasHandle_t handle = nullptr;
    CUBLAS_CHECK(cublasCreate(&handle));
    float one = 1;
    cublasSgeam(handle, CUBLAS_OP_N, CUBLAS_OP_N, N, 1, &one, A, N, &one, B, N, C, N);
}
int main() { reference(0, 0, 0, 0); }
"""


def test_cublas_in_main_runs_whether_or_not_cublas_is_installed(judge_body):
    assert judge_body(before=CHECKED_BY_CUBLAS).verdict == "accepted"
    assert judge_body("reference(A, B, C, N);", CHECKED_BY_CUBLAS).verdict == "rule_violation"


def test_a_mistake_beside_cublas_in_main_is_reported_as_that_mistake(build):
    made = build(CHECKED_BY_CUBLAS + "int x = typo;")
    [error] = (found.message for found in made.diagnostics if found.severity == "error")
    assert "typo" in error
