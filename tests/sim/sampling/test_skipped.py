"""A launch that costs too much runs only a sample of its blocks. What is called known is right."""

from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

X = np.random.default_rng(3).integers(1, 10, 1 << 19).astype(np.float32)


@pytest.fixture
def program(build_cuda):
    program = build_cuda(Path(__file__).with_name("skipped.cu"))
    yield program
    program.close()  # Its __device__ variables may now be unknown.


def call(program, name, **options):
    options = {"checks": "sampled", "sample_after": 0, **options}
    return program.call(name, In(X, "in"), Out(np.float32, X.size, "out"), X.size, **options)


def known(run):
    """For each element of the output, whether it is known."""
    marks = np.zeros(X.nbytes, bool)
    for start, end in run.report["known"]["out"]:
        marks[start:end] = True
    return marks.reshape(-1, 4).all(axis=1)


@pytest.mark.parametrize(
    ("name", "knows_some"),
    [
        ("one_launch", True),
        ("through_scratch", True),
        ("in_place", True),
        ("through_a_copy", True),
        ("through_packed_halves", True),
        ("through_a_vote", True),
        ("through_a_barrier", True),
        ("through_shuffles", True),
        ("as_an_address", True),
        ("as_a_loop_step", True),
        ("as_a_condition", True),
        ("rare_write", True),
        ("rare_write_through_a_table", True),
        ("rare_write_to_a_variable", True),
        ("atomic_sums", False),
        ("last_ticket", False),
        ("grid_sync", False),
    ],
)
def test_known_values_are_those_of_a_whole_run(program, name, knows_some):
    whole = call(program, name, sample_after=None)
    run = call(program, name)
    assert (whole.findings, run.findings) == ([], [])
    assert run.report["skipped_blocks"] > 0 and not run.report["host_saw_unknown"]
    certain = known(run)
    assert certain.any() == knows_some
    np.testing.assert_array_equal(run.outputs[0][certain], whole.outputs[0][certain])


def test_the_first_and_last_blocks_are_known_and_the_seed_chooses_others(program):
    one, again, other = (known(call(program, "one_launch", seed=seed)) for seed in (1, 1, 2))
    assert one[:256].all() and one[-256:].all() and one.mean() < 0.01
    assert (one == again).all() and (one != other).any()


def test_a_launch_within_the_allowance_runs_whole(program):
    cost = call(program, "one_launch", sample_after=None).report["warp_instructions"]
    run = call(program, "one_launch", sample_after=cost + 1000)
    assert (run.report["skipped_blocks"], run.report["known"]) == (0, None)
    np.testing.assert_array_equal(run.outputs[0], 2 * X)
    assert call(program, "one_launch", sample_after=cost // 2).report["skipped_blocks"] > 0


def test_a_small_launch_runs_whole(program):
    arguments = In(X, "in"), Out(np.float32, 20_000, "out"), 20_000
    run = program.call("one_launch", *arguments, checks="sampled", sample_after=0)
    assert run.report["known"] is None
    np.testing.assert_array_equal(run.outputs[0], 2 * X[:20_000])


@pytest.mark.parametrize(
    ("name", "most"), [("hundreds_of_launches", 1_000_000), ("endless_blocks", 25_000_000)]
)
def test_the_work_is_bounded(program, name, most):
    run = call(program, name)
    assert run.findings == []
    assert run.report["warp_instructions"] < most


def test_a_block_that_is_cut_short_leaves_nothing_known(program):
    assert not known(call(program, "endless_blocks")).any()


def test_nothing_is_trusted_after_the_host_reads_an_unknown_value(program):
    run = call(program, "host_reads_a_result")
    assert run.report["host_saw_unknown"]
    assert run.findings == [] and not known(run).any()
    assert not call(program, "host_reads_a_known_result").report["host_saw_unknown"]


def test_a_variable_stays_unknown_in_the_next_call(program):
    call(program, "last_ticket")
    run = call(program, "last_ticket", sample_after=None)
    assert run.findings == [] and not known(run).any()


def test_the_sample_is_checked(program):
    assert call(program, "wrong_in_the_last_block").kinds == ["out_of_bounds"]
