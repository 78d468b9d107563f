"""What the model makes of the counters: its causes, and its projection to a larger size."""

import pytest

from judge.sim.cost import Growth, estimate
from judge.sim.cost.counters import Counters

N, TIMED = 1 << 15, 1 << 25


@pytest.fixture
def cost(report):
    def project(function, knob=0, n=N, timed=TIMED, rehearse=True):
        rehearsal = report(function, n, knob, told=timed, rehearse=True) if rehearse else None
        growth = Growth(timed / n, 1, 0.5, report(function, n // 2, knob), rehearsal)
        return estimate(report(function, n, knob), growth)

    return project


@pytest.mark.parametrize(
    ("function", "knob", "kind", "message", "line"),
    [
        (
            "strided",
            33,
            "uncoalesced",
            "store touches 32 sectors where 4 would be enough",
            "strided store",
        ),
        ("capped_sum", 1, "small_grid", "1 block of 256 threads", "the walk"),
        ("capped_sum", 1 << 30, "contention", "one global address", "contended atomic"),
        ("blocks_of", 8, "small_blocks", "4,194,304 blocks of 8 threads", None),
    ],
)
def test_the_largest_cause_is_the_planted_one(cost, program, function, knob, kind, message, line):
    slow = cost(function, knob)
    cause = slow.causes[0]
    assert (cause.kind, message in cause.message) == (kind, True)
    assert line is None or cause.line == program.line_of(line)
    assert 0.5 < cause.share <= sum(each.share for each in slow.causes) <= 1
    assert slow.microseconds > 3 * cost("strided", 1).microseconds


def test_launches_and_copies_cost_time(cost):
    assert "launched 4,096 times" in cost("launch_for_each", timed=1 << 20).causes[0].message
    assert "launches" not in [cause.kind for cause in cost("strided", 1, timed=N).causes]
    assert cost("through_the_host").causes[0].kind == "with_host"


@pytest.mark.parametrize(
    ("function", "knob", "rehearse"),
    [
        *(("strided", 1, rehearse) for rehearse in (True, False)),
        *(("launch_for_each", 0, rehearse) for rehearse in (True, False)),
        *(("capped_sum", cap, rehearse) for cap in (4, 96) for rehearse in (True, False)),
        ("capped_sum", 256, True),  # a cap that neither small run reaches
    ],
)
def test_a_projection_matches_a_run_at_that_size(cost, report, function, knob, rehearse):
    projected = cost(function, knob, timed=16 * N, rehearse=rehearse)
    direct = estimate(report(function, 16 * N, knob))
    assert projected.microseconds == pytest.approx(direct.microseconds, rel=0.02)
    assert projected.dram_bytes == pytest.approx(direct.dram_bytes, rel=0.02)


def test_the_levels_of_a_recursion_are_matched_by_size(cost):
    levels, largest = cost("smallest_level_first"), cost("strided", 1)
    # The smaller levels add a thirty-first to the work, and a launch each.
    assert largest.microseconds < levels.microseconds < 1.15 * largest.microseconds


def test_a_call_that_is_cut_short_gives_a_lower_bound(report):
    part, whole = report("capped_sum", N, 1, budget=2000), report("capped_sum", N, 1)
    assert part["findings"][0]["kind"] == "budget"
    nothing = report("launch_for_each", 1, told=-1)
    assert (
        estimate(nothing).microseconds < estimate(part).microseconds < estimate(whole).microseconds
    )


def test_other_kernels_at_the_timed_size_are_noticed(cost):
    assert not cost("picks_by_size", 2 * N).representative
    assert cost("picks_by_size", 1).representative


def test_the_gpu_can_report_the_modelled_multiprocessors(report):
    counted = report("grid_from_card", 1 << 16, multiprocessors=132)
    assert Counters.of(counted).kernels[0].grid_blocks == 132
