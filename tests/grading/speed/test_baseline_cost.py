"""Speed tiers on a copy of a problem that has the baseline's cost but not the baseline."""

import dataclasses
import json
import shutil

import pytest

from judge.grading.session import Session
from judge.grading.speed.baseline_cost import CostRecord
from judge.problem.catalogue import COST_RECORD, built_in_root
from judge.problem.loading import load_problem
from judge.result import Kind
from judge.runner.backend import Timing
from judge.runner.backends.simulator import SimulatorBackend
from judge.runner.targets import Target, Targets
from judge.toolchain.languages import CUDA
from tests.fake_backend import FakeBackend, FakeLanguage, fake_gpu
from tests.support import request_for, submit

SOLUTIONS = built_in_root() / "solutions/vector_add"
SLOW = SOLUTIONS / "too_slow/one_block.cu"


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    """It has a built-in problem's name, but its baseline is what that problem calls too slow."""
    folder = tmp_path_factory.mktemp("course") / "vector_add"
    shutil.copytree(built_in_root() / "problems/vector_add", folder)
    (folder / "solutions/accepted").mkdir(parents=True)
    shutil.copy(SLOW, folder / "solutions/accepted/baseline.cu")
    return load_problem(folder)


@pytest.fixture
def copy(private, tmp_path):
    folder = tmp_path / "handout/vector_add"
    shutil.copytree(private.folder, folder, ignore=shutil.ignore_patterns("solutions"))
    record = CostRecord.compute(private, load_problem(folder), None)
    (folder / COST_RECORD).write_bytes(record.to_json())
    return folder


def judge_on_a_gpu(problem, file):
    """The GPU is the fake one, and the simulator beside it is real."""
    gpu = Target(FakeLanguage(), FakeBackend({}, fake_gpu()))
    assert gpu.backend.capabilities.timing is Timing.MEASURED
    with Session(choose=lambda *_: Targets(gpu, gpu, Target(CUDA, SimulatorBackend()))) as session:
        return session.judge(request_for(problem, file, device="cuda"))


def test_the_record_gives_the_speed_that_the_baseline_gives(private, copy):
    expected = submit(private, SLOW, device="sim").speed
    assert expected.ratio == 1 and expected.modelled
    assert submit(copy, SLOW, device="sim").speed == expected
    assert judge_on_a_gpu(copy, SLOW).speed == expected


def test_a_changed_problem_gets_no_tier_from_the_record(copy):
    with (copy / "reference.py").open("a") as reference:
        reference.write("# changed\n")
    result = submit(copy, SLOW, device="sim")
    assert (result.verdict, result.speed) == ("accepted", None)
    assert [f.variant for f in result.findings if f.kind == Kind.SPEED_NOT_JUDGED] == [
        "record_of_other_problem"
    ]


@pytest.mark.parametrize(
    ("change", "variant"),
    [
        ({"cost_model": "0" * 32}, "record_of_other_judge"),
        ({"format": 2}, "record_of_other_judge"),
        ({"microseconds": 0}, "record_damaged"),
        ({"problem": None}, "record_damaged"),
    ],
)
def test_a_stale_or_damaged_record_is_noticed(copy, change, variant):
    record = dataclasses.asdict(CostRecord.read(load_problem(copy)))
    (copy / COST_RECORD).write_text(json.dumps(record | change))
    assert CostRecord.read(load_problem(copy)).variant == variant


def test_a_handout_that_windows_has_saved_keeps_its_record(copy):
    record = CostRecord.read(load_problem(copy))
    for name in (COST_RECORD, "problem.yaml", "reference.py"):
        (copy / name).write_text((copy / name).read_text(), "utf-8-sig", newline="\r\n")
    assert CostRecord.read(load_problem(copy)) == record and isinstance(record, CostRecord)


def test_a_file_that_only_the_gpu_can_run_is_accepted_without_a_tier(copy, vector_add_file):
    kernel = '__global__ void unsupported() { asm volatile("barrier.cluster.arrive;"); }'
    result = judge_on_a_gpu(copy, vector_add_file("unsupported<<<1, 1>>>(); ADD();", kernel))
    assert (result.verdict, result.speed) == ("accepted", None)
    assert "record_only" in [finding.variant for finding in result.findings]
