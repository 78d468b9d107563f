import pytest

import judge
from judge import Verdict
from judge.problem.catalogue import find_problem
from judge.problem.starters import python_starter
from judge.toolchain.python import missing_extra

pytestmark = [
    pytest.mark.gpu,
    pytest.mark.skipif(bool(missing_extra("pycuda")), reason="needs the extra pycuda"),
]

HEAD = '''\
import numpy as np
import pycuda.autoinit
from pycuda import gpuarray
from pycuda.compiler import SourceModule

SOURCE = """
__global__ void add(const float* A, const float* B, float* C, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) C[i] = A[i] + B[i];
}
"""

def launch(A, B, C, N, source=SOURCE):
    add = SourceModule(source).get_function("add")
    add(A, B, C, np.int32(N), block=(256, 1, 1), grid=(N // 256 + 1, 1))
'''


@pytest.mark.parametrize(
    "body",
    [
        "launch(A.gpudata, B.gpudata, C.gpudata, N)",
        "total = gpuarray.empty_like(C)\nlaunch(A, B, total, N)\nC[:] = total",
        "context = pycuda.driver.Device(0).make_context()\nlaunch(A, B, C, N)\ncontext.pop()",
    ],
)
def test_sound_uses_pass(try_script, script_file, body):
    assert try_script(script_file(HEAD, body), "cuda") is None


@pytest.mark.parametrize(
    ("body", "verdict", "said"),
    [
        ("C[:] = A + B", Verdict.RULE_VIOLATION, "no kernel"),
        ("launch(A, B, C, 1)\nC.set(A.get() + B.get())", Verdict.RULE_VIOLATION, "on the host"),
        ("launch(A, gpuarray.empty_like(B), C, N)", Verdict.WRONG_ANSWER, ""),
        ("launch(A, B, C, N + 1)", Verdict.MEMORY_ERROR, "C[5]"),
        ("launch(A, B, np.intp(0), N)\nC.get()", Verdict.MEMORY_ERROR, "illegal"),
        ("launch(A, B, 0, N)", Verdict.RUNTIME_ERROR, "invalid type"),
        ("gpuarray.empty(1 << 32, np.float32)", Verdict.RUNTIME_ERROR, "may allocate up to"),
    ],
)
def test_mistakes_are_caught(try_script, script_file, body, verdict, said):
    failure = try_script(script_file(HEAD, body), "cuda")
    assert failure.verdict is verdict
    assert said in failure.findings[0].message


def test_an_error_in_the_kernel_is_placed_in_the_python_file(try_script, script_file):
    file = script_file(HEAD.replace("B[i];", "D[i];"), "launch(A, B, C, N)")
    failure = try_script(file, "cuda")
    assert failure.verdict is Verdict.COMPILE_ERROR
    assert "D[i]" in failure.findings[0].code


def test_the_generated_starter_runs_and_fails(try_script, script_file):
    starter = python_starter(find_problem("vector_add"), "pycuda")
    assert try_script(script_file(starter, None), "cuda").verdict is Verdict.WRONG_ANSWER


def test_a_module_made_inside_solve_is_left_out_of_the_timing(script_file):
    result = judge.submit("vector_add", script_file(HEAD, "launch(A, B, C, N)"), seed=1)
    assert (result.verdict, result.device.kind) == (Verdict.ACCEPTED, "pycuda")
    assert result.speed.ratio <= result.speed.thresholds["pass"]


@pytest.mark.parametrize(
    "body",
    ["ADD();", "add<<<1, 2048>>>(A, B, C, N);", "if (N > 1 << 20) C = nullptr; ADD();"],
)
def test_the_pycuda_device_agrees_with_cuda(judge_body, body):
    plain, driven = judge_body(body, device="cuda"), judge_body(body, device="pycuda")
    assert driven.device.kind == "pycuda"
    assert (driven.verdict, driven.cases) == (plain.verdict, plain.cases)
    assert [f.message for f in driven.findings] == [f.message for f in plain.findings]
