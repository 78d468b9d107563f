"""One file, compiled once, behaves in the way that its `mode` names."""

import pytest

from judge.errors import JudgeError
from judge.grading.single import run_once
from judge.problem.case import expand
from judge.problem.case_spec import CaseSpec
from judge.problem.loading import load_problem
from judge.problem.reference import Reference
from judge.toolchain.source import Source
from tests.support import submit

PROBLEM = """\
title: Conduct
signature: cudaError_t solve(int* output, int N, int mode, cudaStream_t stream)
harness: harness.py
sizes: {N: [1, 9], mode: [0, 20]}
arrays:
  output: {role: out, shape: [N], memory: host}
example: {given: {N: 1, mode: 0}, expect: {output: [7]}}
"""
HARNESS = """\
def harness(call, mode):
    stream = call.stream()
    if mode == 9:
        call.no_such_method()
    trace = call.solve_failing(0 if mode in (7, 8) else None, stream=stream).trace
    call.demand_finished(trace)
    call.demand_released(trace)
"""
SOLUTION = """\
#include <cstdlib>
__global__ void fill(int* data) { data[threadIdx.x] = 7; }
extern "C" cudaError_t solve(int* output, int N, int mode, cudaStream_t stream) {
    int* data;
    if (cudaMalloc(&data, N * sizeof(int))) {
        if (mode == 7) exit(1);
        return cudaFree(output);
    }
    fill<<<1, N, 0, stream>>>(data);
    cudaMemcpyAsync(output, data, N * sizeof(int), cudaMemcpyDeviceToHost, stream);
    if (mode != 1) cudaFree(data);
    cudaEvent_t event;
    cudaEventCreate(&event);
    if (mode == 2 || mode == 3) cudaLaunchHostFunc(stream, [](void*) {}, nullptr);
    cudaEventRecord(event, stream);
    while (mode == 3 && cudaEventQuery(event) == cudaErrorNotReady) {}
    if (mode != 4) cudaEventDestroy(event);
    if (mode == 5) cudaStreamDestroy(stream);
    if (mode == 6) output[N] = 7;
    return cudaSuccess;
}
"""


@pytest.fixture
def run(tmp_path, device):
    reference = "def reference(N):\n    return {'output': [7] * N}\n"
    files = {"problem.yaml": PROBLEM, "harness.py": HARNESS, "reference.py": reference}
    for name, text in {**files, "solution.cu": SOLUTION}.items():
        (tmp_path / name).write_text(text)

    def in_mode(mode):
        spec = CaseSpec.of({"N": 3, "mode": mode}, "uniform", 0)
        case = expand(Reference(load_problem(tmp_path)), spec)
        return run_once(case, Source.load(tmp_path / "solution.cu"), device)

    return in_mode


@pytest.mark.parametrize("mode", [0, 3])
def test_any_way_of_waiting_is_accepted(run, mode):
    assert run(mode).verdict == "accepted"


@pytest.mark.parametrize(
    ("mode", "verdict", "said", "line"),
    [
        (1, "memory_error", "never released 12 bytes", 5),
        (2, "race", "without waiting for cudaLaunchHostFunc", 14),
        (4, "memory_error", "never released the event", 13),
        (5, "memory_error", "cudaStreamDestroy was given something", 18),
        (6, "memory_error", "wrote output[3]", None),
        (7, "runtime_error", "the judge made cudaMalloc fail", 6),
        (8, "memory_error", "cudaFree was given something", 7),
    ],
)
def test_a_mistake_is_placed_at_its_line(run, mode, verdict, said, line):
    shown = run(mode)
    assert (shown.verdict, shown.findings[0].line) == (verdict, line)
    assert said in " ".join(finding.message for finding in shown.findings)


def test_a_broken_harness_is_the_judges_error(run):
    with pytest.raises(JudgeError, match=r"harness\.py:4: AttributeError"):
        run(9)


def test_a_problem_that_calls_cublas_is_judged_on_the_simulator():
    assert submit("blas_gemm", device="sim").verdict == "wrong_answer"


def test_memory_that_solve_must_return_is_no_leak(device):
    file = "solutions/unified_memory/accepted/baseline.cu"
    result = submit("unified_memory", file, device=device)
    assert (result.verdict, result.findings) == ("accepted", ())
