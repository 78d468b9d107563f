from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

TILES = np.arange(1, 5 * 128 + 1, dtype=np.int32).reshape(5, 128)
FAULTS = ["none", "no_wait", "waits_for_too_little", "no_commit", "no_barrier"]


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("pipelines.cu"))


def reverse(program, function, *arguments, **options):
    buffers = In(TILES), Out(np.int32, TILES.shape)
    return program.call(function, *buffers, len(TILES), *arguments, **options)


@pytest.mark.parametrize("checks", ["bounds", "all"])
@pytest.mark.parametrize("call", [("buffered", 0), ("grouped",), ("barred", 128), ("piped",)])
def test_correct_pipelines_give_no_finding(program, call, checks):
    run = reverse(program, *call, checks=checks)
    assert run.findings == []
    np.testing.assert_array_equal(run.outputs[0], TILES[:, ::-1])


@pytest.mark.parametrize("fault", FAULTS[1:])
def test_reading_a_tile_too_early_races_with_its_copy(program, fault):
    run = reverse(program, "buffered", FAULTS.index(fault))
    race = run.findings[run.kinds.index("race")]
    assert program.line_of("__pipeline_memcpy_async") in (race["line"], race["other_line"])


def test_a_barrier_that_expects_too_many_never_opens(program):
    assert reverse(program, "barred", 129, budget=2_000_000).kinds in (["deadlock"], ["budget"])


@pytest.mark.parametrize(
    ("offset", "zeros", "expected"), [(0, 0, [1, 2, 3, 4]), (4, 8, [5, 6, 0, 0]), (64, 16, [0] * 4)]
)
def test_a_copy_does_not_read_the_bytes_that_it_fills(program, offset, zeros, expected):
    run = program.call("shifted", In(TILES[0, :6]), Out(np.int32, 4), offset, zeros)
    assert run.findings == []
    assert run.outputs[0].tolist() == expected


@pytest.mark.parametrize(("offset", "kind"), [(4, "out_of_bounds"), (1, "misaligned")])
def test_a_copy_is_checked_like_a_load(program, offset, kind):
    assert program.call("shifted", In(TILES[0, :6]), Out(np.int32, 4), offset, 0).kinds == [kind]
