"""Problems that only one kind of GPU can judge."""

import dataclasses

import pytest

from judge.authoring.definition import complaints
from judge.authoring.seal import seal_starters
from judge.authoring.verify import expectations
from judge.errors import UsageError
from judge.problem.catalogue import find_problem
from judge.profiling.assembly import assembly
from judge.report.statement import gpu_label, statement
from judge.toolchain.source import Source
from tests.fake_backend import Adder

HOPPER = "\narchitecture: sm_90a\nspeed:"
WGMMA = '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }'


@pytest.mark.parametrize(
    ("device", "architecture"), [("sim", 90), ("auto", 80), ("cuda", 80), ("cuda", 100)]
)
def test_any_other_device_gives_no_verdict(machine, device, architecture):
    machine.gpus[0].gpu = dataclasses.replace(machine.gpus[0].gpu, architecture=architecture)
    assert machine.judge(Adder(), device=device, speed=False).verdict == "accepted"
    machine.edit_problem("\nspeed:", HOPPER)
    result = machine.judge(Adder(), device=device, speed=False)
    assert (result.verdict, result.findings[0].kind) == ("unsupported", "needs_card")
    assert "only on a Hopper GPU" in result.findings[0].message


def test_on_that_gpu_the_simulator_is_not_asked(machine):
    machine.gpus[0].gpu = dataclasses.replace(machine.gpus[0].gpu, architecture=90)
    machine.edit_problem("\nspeed:", HOPPER)
    result = machine.judge(Adder())
    assert (result.verdict, result.speed.modelled) == ("accepted", False)
    assert "instructions of a Hopper GPU" in result.unchecked[0]
    slow = Adder()
    slow.microseconds = 1000
    assert machine.judge(slow).speed.ratio > 5
    assert machine.simulator.workers == []


def test_it_is_labelled_and_skipped_and_has_no_musa_starter(machine):
    plain = find_problem(machine.problem)
    assert gpu_label(plain) is None and "MUSA" in complaints(plain, quick=True)
    machine.edit_problem("\nspeed:", HOPPER)
    seal_starters(problem := find_problem(machine.problem))
    assert "- Hopper GPU only. " in statement(problem)
    assert "MUSA" not in complaints(problem, quick=True)
    assert not (problem.folder / "starter.mu").exists()
    check = expectations(problem)[0].check("sim", 0, machine.session)
    assert (check.skipped, check.detail) == (True, "it needs a Hopper GPU")


def test_it_cannot_require_what_only_the_simulator_sees(machine):
    machine.edit_problem("\nspeed:", "\ntechniques: [shuffles]" + HOPPER)
    with pytest.raises(UsageError, match="can have no techniques"):
        find_problem(machine.problem)


def test_its_assembly_needs_no_such_gpu(machine, vector_add_file):
    machine.edit_problem("\nspeed:", HOPPER)
    source = Source.load(vector_add_file(before=WGMMA))
    listing = assembly(find_problem(machine.problem), source, "sim", ptx=True)
    assert (listing.architecture, len(listing.kernels)) == ("sm_90a", 2)
