from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import InOut

N = 1 << 16
HABITS = [
    "independent",
    "adds_floats",
    "exchanges",
    "many_atomics",
    "reads_earlier_blocks",
    "overwrites_others",
    "reads_one_value_of_the_next_block",
    "shares_one_value_in_another_lane",
    "reads_the_sum",
    "late_read_of_the_sum",
    "late_atomics",
    "late_print",
    "late_overrun",
    "late_overrun_after_atomics",
    "late_long_loop",
    "late_wait",
]


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("threads.cu"))


def run(program, habit, **options):
    data, sums = InOut(np.arange(N, dtype=np.uint32)), InOut(np.zeros(8, np.float32))
    return program.call("run", data, sums, N, HABITS.index(habit), checks="bounds", **options)


def assert_same(one, many):
    assert (many.report, many.stdout) == (one.report, one.stdout)
    for expected, found in zip(one.outputs, many.outputs, strict=True):
        np.testing.assert_array_equal(found, expected)


@pytest.mark.parametrize("habit", HABITS)
def test_host_threads_change_nothing_even_for_a_racy_kernel(program, habit):
    one = run(program, habit, threads=1)
    assert one.kinds == (["out_of_bounds"] if "overrun" in habit else [])
    assert_same(one, run(program, habit, threads=4))


def test_the_budget_is_for_all_host_threads_together(program):
    budget = run(program, "independent").report["warp_instructions"] - 1
    one = run(program, "independent", budget=budget)
    assert one.kinds == ["budget"]
    assert_same(one, run(program, "independent", budget=budget, threads=4))
