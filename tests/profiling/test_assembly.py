"""judge asm."""

import json

import pytest

from judge.errors import UsageError
from judge.problem.catalogue import find_problem
from judge.profiling.assembly import assembly
from judge.toolchain.source import Source

HEADER = """\
#include <cuda_fp16.h>
__device__ __forceinline__ float rounded(float x) {
    return __half2float(__float2half(x));
}
"""
MAIN = """\
#include "rounding.cuh"
__device__ float twice(float x);
template <int n> __global__ void __launch_bounds__(1024, 2) crowded(float* x) {
    float kept[n];
    for (int i = 0; i < n; i++) kept[i] = ((volatile float*)x)[i];
    for (int i = 0; i < n; i++) ((volatile float*)x)[i] = kept[n - 1 - i];
}
__global__ void plain(float* x) {
    x[0] = rounded(x[1]);
    x[2] = twice(x[3]);
}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    crowded<48><<<1, 1>>>(C);
    plain<<<1, 1>>>(C);
}
"""


@pytest.fixture
def project(tmp_path):
    (tmp_path / "rounding.cuh").write_text(HEADER)
    (tmp_path / "twice.cu").write_text("__device__ float twice(float x) { return 2 * x; }\n")
    (tmp_path / "main.cu").write_text(MAIN)
    return tmp_path


@pytest.mark.parametrize(
    ("ptx", "store", "convert"), [(False, "STG", "F2F"), (True, "st.global", "{ cvt.rn.f16")]
)
def test_each_instruction_has_its_line_in_the_users_own_files(project, ptx, store, convert):
    found = assembly(find_problem("vector_add"), Source.load(project / "main.cu"), "sim", ptx=ptx)
    crowded, plain, twice = found.kernels
    assert [kernel.name for kernel in found.kernels] == ["crowded<48>", "plain", "twice"]
    assert (crowded.registers, plain.spill_bytes, twice.registers) == (32, 0, None)
    assert crowded.spill_bytes >= (48 - 32) * 4
    assert ptx or any(row.text.startswith("STL") for row in crowded.rows)

    def places(start):
        return {(row.file, row.line) for row in plain.rows if row.text.startswith(start)}

    assert places(store) == {(str(project / "main.cu"), line) for line in (9, 10)}
    assert places(convert) == {(str(project / "rounding.cuh"), 3)}
    assert {row.file for row in twice.rows} == {str(project / "twice.cu")}
    assert "judge-build" not in found.to_json()


def test_the_command_prints_the_source_above_its_code(command, vector_add_file):
    run = command("asm", "vector_add", vector_add_file(), "--device", "sim")
    assert run.returncode == 0, run.stderr
    assert "add: " in run.stdout and "no spills" in run.stdout and "NOP" not in run.stdout
    assert "FADD" in run.stdout.rpartition("3 | if (i < N) C[i] = A[i] + B[i];")[2]


def test_a_file_that_does_not_compile_gets_its_errors(command, vector_add_file):
    run = command("asm", "vector_add", vector_add_file("nonsense;"), "--device", "sim", "--json")
    found = json.loads(run.stdout)
    assert (run.returncode, found["verdict"], found["kernels"]) == (1, "compile_error", [])
    assert found["findings"][0]["line"] == 8


@pytest.mark.parametrize("ptx", [False, True])
def test_a_file_with_no_kernel_has_an_empty_listing(tmp_path, ptx):
    (file := tmp_path / "empty.cu").write_text("int nothing;\n")
    found = assembly(find_problem("vector_add"), Source.load(file), "sim", ptx=ptx)
    assert (found.verdict, found.kernels) == (None, ())


def test_python_is_refused(tmp_path):
    (file := tmp_path / "solution.py").write_text("import triton\n")
    with pytest.raises(UsageError, match=r"Only \.cu and \.mu"):
        assembly(find_problem("vector_add"), Source.load(file), "sim")
