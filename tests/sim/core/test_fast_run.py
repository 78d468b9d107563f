"""A run with only bounds checks takes shortcuts. It must agree with the run that takes none."""

from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, InOut

ELEMENTS = 256
LANES = np.arange(32)
every_form = pytest.mark.parametrize(
    ("size", "shared", "stores"),
    [(size, shared, stores) for size in (1, 2, 4, 8, 16) for shared in (0, 1) for stores in (0, 1)],
)


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("fast_run.cu"))


def patterns(stores):
    """Rows of element indices: the patterns that have shortcuts, and near misses of them."""
    random = np.random.default_rng(0)
    rows = [LANES, LANES + 3, LANES + ELEMENTS - 32, LANES // 8 * 40 + LANES % 8, LANES * 2]
    rows += [LANES[::-1], random.permutation(ELEMENTS)[:32]]
    if not stores:
        rows += [LANES * 0 + ELEMENTS - 1, LANES // 8 * 9, LANES // 2]
    near_misses = [np.where(lane == LANES, 200, row) for row in rows[::7] for lane in range(32)]
    partial = [np.where(random.random(32) < 0.5, row, -1) for row in rows]
    return np.array(rows + near_misses + partial)


def access(program, offsets, size, shared, stores, checks="bounds"):
    random = np.random.default_rng(1)
    memory = random.integers(256, size=(ELEMENTS, size), dtype=np.uint8)
    values = random.integers(256, size=(*offsets.shape, size), dtype=np.uint8)
    arguments = InOut(memory), InOut(values), In(offsets.astype(np.int32))
    run = program.call("access", *arguments, len(offsets), size, shared, stores, checks=checks)
    return run, memory, values


@every_form
def test_every_pattern_of_addresses_moves_the_right_bytes(program, size, shared, stores):
    indices = patterns(stores)
    run, memory, values = access(program, indices * size, size, shared, stores)
    for row, moved in zip(indices, values, strict=True):
        if stores:
            memory[row[row >= 0]] = moved[row >= 0]
        else:
            moved[row >= 0] = memory[row[row >= 0]]
    assert run.kinds == []
    np.testing.assert_array_equal(run.outputs[0], memory)
    np.testing.assert_array_equal(run.outputs[1], values)


@every_form
def test_a_regular_access_that_is_just_wrong_is_found(program, size, shared, stores):
    past_the_end = [LANES + ELEMENTS - 31, np.where(LANES // 8 == 1, LANES + ELEMENTS - 15, LANES)]
    wrong = [("out_of_bounds", row * size) for row in (*past_the_end, LANES // 24 * ELEMENTS)]
    if size > 1:
        wrong.append(("misaligned", LANES * size + LANES // 24 * (size // 2)))
    for kind, row in wrong:
        # The first access to a buffer never takes the shortcut.
        offsets = np.array([LANES * size, row])
        fast, _, _ = access(program, offsets, size, shared, stores)
        checked, _, _ = access(program, offsets, size, shared, stores, checks="all")
        assert fast.kinds == [kind]
        assert fast.findings[0] in checked.findings


@pytest.mark.parametrize("habit", range(7))
def test_warps_that_fall_out_of_step_give_the_same_result_and_counts(program, habit):
    fast, checked = (
        program.call("meet", InOut(np.zeros(384, np.uint32)), habit, checks=checks)
        for checks in ("bounds", "all")
    )
    assert fast.kinds == (["barrier_divergence"] if habit == 6 else [])
    np.testing.assert_array_equal(fast.outputs[0], checked.outputs[0])
    for count in ("warp_instructions", "thread_instructions"):
        assert fast.report[count] == checked.report[count]


@pytest.mark.parametrize(("step", "kind"), [(0, "deadlock"), (1, "budget")])
def test_an_endless_loop_is_a_deadlock_only_if_its_stores_change_nothing(program, step, kind):
    out = InOut(np.zeros(33, np.int32))
    assert program.call("endless", out, step, checks="bounds", budget=5_000_000).kinds == [kind]
