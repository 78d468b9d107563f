"""Libraries and required techniques."""

import shutil
from pathlib import Path

import pytest

from judge.errors import UsageError
from judge.problem.catalogue import find_problem
from judge.report.statement import statement
from judge.sim.protocol import SimReport
from tests.fake_backend import Adder
from tests.grading.test_pipeline import CANNOT_RUN, Finds
from tests.support import submit

ROOT = Path(__file__).parents[3]


class Uses(Adder):
    def __init__(self, *techniques):
        self.techniques = list(techniques)

    def simulated(self, N):
        return SimReport(techniques=self.techniques)


@pytest.mark.parametrize("device", ["sim", "cuda"])
def test_a_required_technique_must_be_executed(machine, device):
    machine.edit_problem("\nspeed:", "\ntechniques: [shuffles, shared_memory]\nspeed:")
    lacking = machine.judge(Uses("shuffles"), device=device, speed=False, all_groups=True)
    assert (lacking.verdict, lacking.findings[0].kind) == ("rule_violation", "technique")
    assert "requires shared memory," in lacking.findings[0].message
    assert "passed" not in [group.status for group in lacking.groups]
    both = machine.judge(Uses("shuffles", "shared_memory"), device=device, speed=False)
    assert both.verdict == "accepted"
    assert "must use warp shuffles and shared memory." in statement(find_problem(machine.problem))


def test_a_technique_that_nothing_can_check_gives_no_verdict(machine):
    machine.edit_problem("\nspeed:", "\ntechniques: [shuffles]\nspeed:")
    assert machine.judge(Finds(CANNOT_RUN), speed=False).verdict == "unsupported"


def test_a_tier_named_after_a_technique_needs_it(machine):
    tier = "\n    - {name: tiles, ratio: 1.1, witness: tiles.cu, techniques: [shared_memory]}"
    machine.edit_problem("\n\nhints:", f"{tier}\n\nhints:")
    plain = machine.judge(Uses())
    assert (plain.speed.tier, plain.findings[-1].kind) == ("pass", "technique")
    assert machine.judge(Uses("shared_memory")).speed.tier == "tiles"


def test_the_pass_mark_cannot_name_a_technique(machine):
    machine.edit_problem("- name: pass", "- techniques: [streams]\n      name: pass")
    with pytest.raises(UsageError, match="move this to the top level"):
        find_problem(machine.problem)


THRUST = """#include <thrust/execution_policy.h>
#include <thrust/scan.h>
extern "C" void solve(const float* input, float* output, int N) {
    thrust::inclusive_scan(thrust::device, input, input + N, output);
}
"""


def test_a_device_wide_library_call_is_refused_unless_something_allows_it(tmp_path, command):
    (file := tmp_path / "scan.cu").write_text(THRUST)
    refused = submit("prefix_sum", file, device="sim", speed=False)
    assert refused.verdict == "rule_violation"
    assert "to Thrust, which is not allowed" in refused.findings[0].message
    assert "Write the kernels yourself" in command("show", "prefix_sum").stdout

    small = Path(shutil.copytree(ROOT / "problems/prefix_sum", tmp_path / "prefix_sum"))
    with (small / "problem.yaml").open("a") as definition:
        definition.write("untimed: [N <= 5000]\n")
    assert command("test", small, file, "--device", "sim", "--allow", "thrust").returncode == 0
    assert command("test", small, file, "--allow", "trust").stderr.endswith(
        "did you mean thrust?\n"
    )
    with (small / "problem.yaml").open("a") as definition:
        definition.write("libraries: [thrust]\n")
    assert submit(small, file, device="sim", speed=False).verdict == "accepted"
