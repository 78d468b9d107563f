"""The runtime answers as a real one does.

To record the answers again on a GPU: python -m tests.sim.runtime.test_conformance
"""

import json
import re
from pathlib import Path

import pytest

from judge.runner.gpus import find_gpus
from tests.sim.harness import Program

SOURCE = Path(__file__).with_name("conformance.cu")
RECORDING = SOURCE.with_suffix(".json")
GROUPS = re.findall(r"^GROUP (\w+)", SOURCE.read_text(), re.M)


def answers(program, group):
    try:
        return program.call(group).stdout.splitlines()
    finally:
        program.close()


@pytest.mark.parametrize("group", GROUPS)
def test_the_simulator_answers_as_the_recorded_gpu_did(build_cuda, group):
    program, recording = build_cuda(SOURCE), json.loads(RECORDING.read_text())
    if not recording["toolkit"].startswith(f"{program.toolkit.major}."):
        pytest.skip("error codes differ between major versions of the toolkit")
    assert answers(program, group) == recording["answers"][group]


if __name__ == "__main__":
    program = Program(SOURCE, on_gpu=True)
    recording = {
        "version": 1,
        "card": find_gpus()[0].name,
        "toolkit": program.toolkit.version,
        "answers": {group: answers(program, group) for group in GROUPS},
    }
    RECORDING.write_text(json.dumps(recording, indent=1) + "\n")
