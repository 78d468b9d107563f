"""What the simulator refuses. Its symbols are global, so each test loads it in a child process."""

import subprocess
import sys

import pytest

from judge.toolchain.linkage import COUNTED_CALLS
from tests.sim.harness import ROOT, simulator_library

PREAMBLE = """
import sys
from pathlib import Path
from judge.sim.control import Simulator
simulator = Simulator(Path(sys.argv[1]))
"""


def run(code, *paths):
    command = [sys.executable, "-S", "-c", PREAMBLE + code, simulator_library(), *paths]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize(
    ("code", "complaint"),
    [
        ("simulator.set_card(colour=3)", "no property colour"),
        ("simulator.set_card(multiprocessors='many')", "that can be many"),
        ("simulator.set_card(multiprocessors=-1)", "that can be -1"),
        ("simulator.declare(4096, 'input', 4, 'in')", "No allocation starts where input"),
        ("simulator.stage(Path('README.md'))", "image"),
    ],
)
def test_a_bad_request_is_refused_with_a_reason(code, complaint):
    last_line = run(code).stderr.splitlines()[-1]
    assert "SimulatorError" in last_line and complaint in last_line


def test_instructions_that_cannot_run_are_listed_without_a_launch(build_cuda):
    program = build_cuda(ROOT / "tests/sim/buggy/control.cu")
    code = "simulator.stage(Path(sys.argv[2])); print(*simulator.unsupported_instructions())"
    (opcode,) = run(code, program.image).stdout.split()
    assert "tld4" in opcode


def test_only_the_runtime_the_controls_and_the_host_counters_are_exported():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", "-j", simulator_library()])
    prefixes = ("cuda", "__cuda", "judge_sim_")
    names = [name for name in listing.decode().split() if not name.endswith("_simulated")]
    others = {name for name in names if not name.startswith(prefixes)}
    assert others == {"__sanitizer_cov_trace_pc", *(f"__wrap_{name}" for name in COUNTED_CALLS)}
