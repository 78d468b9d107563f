"""BLAS, textures and dynamic parallelism print on the simulator what they printed on a GPU."""

import subprocess

import pytest

from judge.programs.execution import ProgramRequest, execute
from judge.programs.process import Streams
from judge.toolchain.source import Source
from tests.sim.recorded.record import HERE

# One of the 1,024 fetches behind this line differs from the GPU's, in the last bit of a half.
KNOWN = {"textures": ["half4, 3d of width 5, linear, normalized"]}


@pytest.mark.parametrize("name", ["blas", "nested", "textures"])
def test_the_simulator_prints_the_recording(tmp_path, name):
    output = bytearray()
    request = ProgramRequest(Source.load_program([HERE / f"{name}.cu"]), tmp_path)
    done = execute(request, Streams(subprocess.DEVNULL, output.extend))
    assert done.status == 0, done.findings
    recorded = (HERE / f"{name}.txt").read_text().splitlines()
    pairs = zip(output.decode().splitlines(), recorded, strict=True)
    different = [theirs.partition(":")[0] for ours, theirs in pairs if ours != theirs]
    assert different == KNOWN.get(name, [])
