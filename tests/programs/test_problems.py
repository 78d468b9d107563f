"""Problems that ask for several GPUs."""

import pytest

from judge.errors import UsageError
from judge.problem.loading import load_problem
from tests.conftest import ADD_KERNEL
from tests.support import submit

DEFINITION = """\
format: 1
title: Sum over two GPUs
signature: void solve(const float* A, const float* B, float* C, int N)
gpus: 2
sizes:
  N: [1, 4096]
arrays:
  A: {role: in, shape: [N], range: [-9, 9]}
  B: {role: in, shape: [N], range: [-9, 9], gpu: 1}
  C: {role: out, shape: [N]}
patterns: [uniform]
example:
  given: {N: 1, A: [1], B: [2]}
  expect: {C: [3]}
"""
REFERENCE = """\
from judge.problem.tolerance import rounded

def reference(A, B):
    return {"C": rounded(A + B, roundings=2)}
"""
WITH_NCCL = """\
#include <nccl.h>
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    ncclComm_t comms[2];
    ncclCommInitAll(comms, 2, nullptr);
    ncclGroupStart();
    ncclReduce(A, C, N, ncclFloat, ncclSum, 0, comms[0], 0);
    ncclReduce(B, nullptr, N, ncclFloat, ncclSum, 0, comms[1], 0);
    ncclGroupEnd();
    for (ncclComm_t comm : comms) ncclCommDestroy(comm);
}
"""


def problem_in(folder, definition=DEFINITION):
    (folder := folder / "two_gpus").mkdir()
    (folder / "problem.yaml").write_text(definition)
    (folder / "reference.py").write_text(REFERENCE)
    (folder / "spec.md").write_text("Add them.")
    return load_problem(folder)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("cudaMemcpyPeer(C, 0, B, 1, 4 * N); B = C; ADD();", "accepted"),
        (
            "cudaDeviceEnablePeerAccess(1, 0); ADD(); cudaDeviceSynchronize(); "
            "cudaDeviceDisablePeerAccess(1);",
            "accepted",
        ),
        ("ADD();", "runtime_error"),
    ],
)
def test_each_array_is_on_its_gpu(tmp_path, body, verdict):
    file = tmp_path / "solution.cu"
    file.write_text(
        f'{ADD_KERNEL}extern "C" void solve(const float* A, const float* B, float* C, int N) '
        f"{{ {body} }}"
    )
    result = submit(problem_in(tmp_path), file, device="sim")
    assert result.verdict == verdict, result.findings


def test_a_machine_with_fewer_gpus_simulates_them_and_says_so(tmp_path, fake_driver):
    fake_driver()
    (file := tmp_path / "solution.cu").write_text(WITH_NCCL)
    for index, more in enumerate(["", "links: nccl\n"]):
        (folder := tmp_path / str(index)).mkdir()
        result = submit(problem_in(folder, DEFINITION + more), file)
        said = " ".join(finding.message for finding in result.findings)
        assert result.device.kind == "sim"
        assert ("calls NCCL" if more else "needs 2 NVIDIA GPUs") in said
    assert result.verdict == "accepted"


NESTED = """\
__global__ void parent(const float* A, const float* B, float* C, int N) { ADD(); }
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    cudaMemcpyPeer(C, 0, B, 1, 4 * N);
    parent<<<1, 1>>>(A, C, C, N);
}
"""


@pytest.mark.parametrize(
    ("keys", "text", "used", "unused"),
    [
        ("links: nccl", WITH_NCCL, "collectives", "device_launches"),
        ("dynamic_parallelism: true", ADD_KERNEL + NESTED, "device_launches", "collectives"),
    ],
    ids=["collectives", "device_launches"],
)
def test_collectives_and_child_launches_are_techniques(tmp_path, keys, text, used, unused):
    (file := tmp_path / "solution.cu").write_text(text)
    for technique, verdict in ((used, "accepted"), (unused, "rule_violation")):
        (folder := tmp_path / technique).mkdir()
        problem = problem_in(folder, f"{DEFINITION}{keys}\ntechniques: [{technique}]\n")
        assert submit(problem, file, device="sim").verdict == verdict


def test_an_array_must_be_on_one_of_the_gpus(tmp_path):
    with pytest.raises(UsageError, match="there is no GPU 2"):
        problem_in(tmp_path, DEFINITION.replace("gpu: 1", "gpu: 2"))
