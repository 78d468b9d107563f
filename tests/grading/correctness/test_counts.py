"""Limits on counted quantities."""

import dataclasses
from pathlib import Path

import pytest

from judge.errors import UsageError
from judge.problem.catalogue import find_problem
from judge.problem.loading import load_problem
from judge.problem.solution_files import checksum
from judge.report.statement import statement
from judge.sim.protocol import SimReport
from tests.fake_backend import Adder
from tests.grading.test_pipeline import CANNOT_RUN, Finds
from tests.support import submit

FILE = Path(__file__).with_name("counts.cu")
WAYS = [
    *("plain", "divergent", "conflicts", "threads", "barriers"),
    *("waits", "one_gpu", "in_turns", "host_threads"),
]
DEFINITION = """\
title: Counted sum
signature: void solve(const float* A, const float* B, float* C, int N, int way)
gpus: 2
sizes: {{N: [1, 256], way: [{way}, {way}]}}
arrays:
  A: {{role: in, shape: [N], range: [-9, 9]}}
  B: {{role: in, shape: [N], range: [-9, 9]}}
  C: {{role: out, shape: [N]}}
patterns: [integers]
example: {{given: {{N: 1, way: {way}, A: [1], B: [2]}}, expect: {{C: [3]}}}}
counts:
  sizes: {{N: 256, way: {way}}}
  at_most: {{{limits}}}
"""
TIGHT = (
    "divergent_branches: 0, bank_conflicts: 0, threads: N, barriers: 0, host_waits: 0, "
    "busiest_gpu_flops: N // 2, idle_gpus: 0"
)


def problem_in(folder, way, limits=TIGHT):
    (folder / "problem.yaml").write_text(DEFINITION.format(way=WAYS.index(way), limits=limits))
    (folder / "reference.py").write_text(
        "from judge.problem.tolerance import rounded\n"
        "def reference(A, B):\n    return {'C': rounded(A + B)}\n"
    )
    (folder / "spec.md").write_text("Add them.")
    return load_problem(folder)


def test_a_count_may_equal_its_limit(tmp_path):
    result = submit(problem := problem_in(tmp_path, "plain"), FILE, device="sim")
    assert result.verdict == "accepted", result.findings
    assert "256 threads (limit 256)" in result.findings[-1].message
    assert "the number of threads must be at most 256." in statement(problem)


@pytest.mark.parametrize(
    ("way", "quantity", "count", "mark"),
    [
        ("divergent", "divergent_branches", 8, "divergent_branches"),
        ("conflicts", "bank_conflicts", 8, "bank_conflicts"),
        ("threads", "threads", 512, "kernel"),
        ("barriers", "barriers", 8, "barriers"),
        ("waits", "host_waits", 1, "host_waits"),
        ("one_gpu", "busiest_gpu_flops", 256, "busiest_gpu_flops"),
        ("in_turns", "idle_gpus", 1, "kernel"),
    ],
)
def test_too_much_is_refused_at_its_line(tmp_path, way, quantity, count, mark):
    result = submit(problem_in(tmp_path, way), FILE, device="sim")
    assert result.verdict == "rule_violation", result.findings
    over = {f.parameters["name"]["phrase"]: f for f in result.findings if f.kind == "count"}
    found = over.pop(f"count_name.{quantity}")
    assert (found.parameters["count"], found.code.split("// ")[-1]) == (count, mark)
    also = {"in_turns": ["count_name.host_waits"], "one_gpu": ["count_name.idle_gpus"]}
    assert list(over) == also.get(way, [])


def test_a_file_over_a_limit_earns_no_partial_credit(tmp_path):
    problem_in(tmp_path, "barriers")
    wrong_when_long = "def reference(A, B, N):\n    return {'C': A + B + (N > 32)}\n"
    (tmp_path / "reference.py").write_text(wrong_when_long)
    problem = load_problem(tmp_path)
    assert submit(problem, FILE, device="sim").verdict == "wrong_answer"
    assert submit(problem, FILE, device="sim", all_groups=True).verdict == "rule_violation"


def test_a_starter_that_is_there_to_be_improved_gets_its_report(tmp_path):
    (tmp_path / "starters.sha256").write_text(checksum(FILE))
    counted = submit(problem_in(tmp_path, "barriers"), FILE, device="sim")
    assert [finding.kind for finding in counted.findings] == ["count"]
    (tmp_path / "reference.py").write_text("def reference(A):\n    return {'C': A}\n")
    wrong = submit(load_problem(tmp_path), FILE, device="sim")
    assert "untouched_starter" in [finding.kind for finding in wrong.findings]


def test_launches_from_two_host_threads_count_as_unordered(tmp_path):
    problem = problem_in(tmp_path, "host_threads", "idle_gpus: 0")
    assert submit(problem, FILE, device="sim").verdict == "accepted"


@pytest.mark.parametrize(
    ("limits", "said"), [("barrier: 1", "did you mean barriers"), ("threads: -N", "negative")]
)
def test_a_bad_limit_is_explained(tmp_path, limits, said):
    with pytest.raises(UsageError, match=said):
        problem_in(tmp_path, "plain", limits)


@dataclasses.dataclass
class Launching(Adder):
    blocks: int

    def simulated(self, N):
        path = dict.fromkeys(
            ("slots", "dependent", "barriers", "near_waits", "l2_waits", "dram_waits"), 0
        )
        kernel = dict.fromkeys(
            ("registers", "shared_bytes", "launches", "warp_cycles_held", "warp_cycles_alive"), 1
        )
        kernel |= {"name": "k", "grid": [self.blocks], "block": [32], "blocks": self.blocks}
        kernel |= {"path": path, "longest": path, "tallies": []}
        host = {"steps": 0, "bytes": 0, "sleep_nanoseconds": 0, "waits": False}
        counters = {"kernels": [kernel], "transfers": {}, "commands": [], "command_count": 0}
        return SimReport(counters=counters | {"host": host, "kept_allocations": 0})


@pytest.mark.parametrize("device", ["sim", "cuda"])
def test_the_simulator_decides_beside_a_gpu_too(machine, device):
    machine.edit_problem("\nspeed:", "\ncounts: {sizes: {N: 64}, at_most: {threads: N}}\nspeed:")
    assert find_problem(machine.problem).counts.limits == {"threads": 64}
    assert machine.judge(Launching(2), device=device, speed=False).verdict == "accepted"
    over = machine.judge(Launching(3), device=device, speed=False, all_groups=True)
    assert (over.verdict, over.findings[0].kind) == ("rule_violation", "count")
    assert "passed" not in [group.status for group in over.groups]
    assert machine.judge(Finds(CANNOT_RUN), device=device, speed=False).verdict == "unsupported"
