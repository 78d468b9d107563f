"""Answers that are made of more than one source file."""

import pytest

import judge
from judge import UsageError
from judge.toolchain.source import Source
from judge.toolchain.symbols import demangle

HEADER = """
#pragma once
extern __constant__ float weights[2];
__device__ float add(float a, float b);
void set_weights();
void never_called();
template <class T> __device__ __noinline__ T same(T x) { return x; }
"""
MAIN = """
#include <cassert>
#include "kernels.cuh"
static const int THREADS = 256;
static __global__ void kernel(const float* A, const float* B, float* C, int N) {
    extern __shared__ float row[];
    int i = blockIdx.x * THREADS + threadIdx.x;
    if (i >= N) return;
    row[threadIdx.x] = weights[0] * A[i];
    assert(N > 0);
    C[i] = add(same(row[threadIdx.x]), B[i]);
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    set_weights();
    kernel<<<(N + THREADS - 1) / THREADS, THREADS, THREADS * 4>>>(A, B, C, N);
}
int main() { return 0; }
"""
KERNELS = """
#include <cassert>
#include "kernels.cuh"
static const int THREADS = 1;
__constant__ float weights[2];
static __global__ void kernel() { assert(weights[1] == THREADS); }
__device__ float add(float a, float b) {
    extern __shared__ float own_view[];
    return own_view[threadIdx.x] + same(b) * weights[1];
}
void set_weights() {
    const float ones[] = {1, 1};
    cudaMemcpyToSymbol(weights, ones, sizeof ones);
    kernel<<<1, THREADS>>>();
}
int main() { return 0; }
"""


@pytest.fixture
def folder(tmp_path):
    for name, text in {"mine.cu": MAIN, "kernels.cuh": HEADER, "kernels.cu": KERNELS}.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def submit(file, device="sim"):
    return judge.submit("vector_add", file, device=device, speed=False, seed=1)


def test_device_functions_and_variables_are_linked_across_files(folder, device):
    assert submit(folder / "mine.cu", device).verdict == "accepted"


def test_a_fault_is_placed_in_the_file_that_holds_it(folder):
    (folder / "kernels.cu").write_text(KERNELS.replace("[threadIdx.x]", "[threadIdx.x + 999]"))
    finding = submit(folder / "mine.cu").findings[0]
    assert (finding.kind, finding.line) == ("out_of_bounds", 9)
    assert finding.file == str(folder / "kernels.cu")


def test_a_function_that_two_files_define_is_named_with_both(folder, build):
    (folder / "kernels.cu").write_text(KERNELS + "__device__ int twice() { return 1; }")
    made = build(MAIN + "__device__ int twice() { return 2; }")
    [error] = (found.message for found in made.diagnostics if found.severity == "error")
    assert all(name in error for name in ("twice()", "kernels.cu", "solution.cu"))


def test_a_static_kernel_keeps_its_name_when_files_are_linked():
    assert demangle(["__nv_static_25__1d159a27_5_a_cu__Z3addff__Z6kernelv"]) == ["kernel()"]


def test_an_included_source_is_not_compiled_twice(folder):
    (folder / "mine.cu").write_text('#include "kernels.cu"\nvoid solve() { set_weights(); }')
    source = Source.load(folder / "mine.cu", more=[folder / "kernels.cu"])
    assert (set(source.texts), source.units) == ({"solution.cu", "kernels.cu", "kernels.cuh"}, ())


def test_only_the_files_that_are_needed_are_taken(folder):
    (folder / "kernels.cu").write_text(KERNELS + "int deeper(int);\nint x = deeper(1);")
    (folder / "src").mkdir()
    (folder / "src/deep.cu").write_text("int deeper(int n) { return n; }")
    (folder / "unused.cu").write_text("void never_called() {}")
    (folder / "private.cu").write_text("static void set_weights() {}")
    (folder / "starter.cu").write_text(KERNELS + 'extern "C" void solve() {}')
    (folder / "test.cu").write_text('#include "kernels.cu"\nvoid test() {}')
    (folder / "binary.cu").write_bytes(bytes(range(256)))
    assert Source.load(folder / "mine.cu").units == ("kernels.cu", "src/deep.cu")


@pytest.mark.parametrize(
    ("uses", "defines"),
    [
        (
            "__global__ void k(float*);\nvoid f() { k<<<1, 1>>>(0); }",
            "__global__ void k(float* x) {}",
        ),
        ('extern "C" { int n(void); }\nint x = n();', 'extern "C" int n() { return 1; }'),
        ("namespace a { void g(int = 2); }\nvoid f() { a::g(); }", "void a::g(const int n) {}"),
        ("class P { public: P(int); };\nP p(1);", "P::P(int n) : m(n) {}"),
        ("extern __device__ int a, b[];\nvoid f() { b; }", "__device__ int b[2] = {1, 2};"),
        ("template <int N> void t();\nvoid f() { t<2>(); }", "template <int N> void t() {}"),
        ("void k(int);\nvoid f() { k(1); }", "void __launch_bounds__(64) k(int) {}"),
        ("void k(int); void k(float);\nvoid k(float) {}\nvoid f() { k(1); }", "void k(int n) {}"),
    ],
)
def test_each_kind_of_definition_is_found(tmp_path, uses, defines):
    (tmp_path / "a.cu").write_text(uses)
    (tmp_path / "b.cu").write_text(defines)
    assert Source.load(tmp_path / "a.cu").units == ("b.cu",)


def test_a_complete_answer_takes_nothing_from_an_old_copy(folder):
    (folder / "mine.cu").write_text(MAIN + KERNELS.replace("float a, float b", "real a, real b"))
    assert Source.load(folder / "mine.cu").units == ()


def test_two_versions_of_a_file_are_not_guessed_between(folder):
    (folder / "kernels_old.cu").write_text(KERNELS + "// older")
    with pytest.raises(UsageError, match=r"kernels\.cu and kernels_old\.cu both define"):
        Source.load(folder / "mine.cu")
    named = Source.load(folder / "kernels_old.cu", more=[folder / "mine.cu"])
    assert (named.path.name, named.units) == ("mine.cu", ("kernels_old.cu",))


def test_nothing_is_taken_from_outside_the_submission(folder):
    (own := folder / "student").mkdir()
    (own / "mine.cu").write_text('#include "../kernels.cu"\n' + HEADER + MAIN)
    (own / "link.cu").symlink_to(folder / "kernels.cu")
    assert list(Source.load(own / "mine.cu", within=own).texts) == ["solution.cu"]


def test_a_further_file_may_be_named_solution(folder):
    (folder / "kernels.cu").rename(folder / "solution.cu")
    source = Source.load(folder / "mine.cu")
    assert (source.texts[source.main], source.texts[source.units[0]]) == (MAIN, KERNELS)
