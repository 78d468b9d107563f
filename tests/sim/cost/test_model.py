"""What the model makes of the counters: its causes, and its projection to a larger size."""

import math

import pytest

from judge.sim.cost import Growth, estimate
from judge.sim.cost.counters import Counters
from judge.sim.cost.gpu import Rates
from judge.sim.cost.growth import runs_new_loop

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
    assert projected.traffic.dram == pytest.approx(direct.traffic.dram, rel=0.02)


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


def kinds(cost):
    return [cause.kind for cause in cost.causes]


@pytest.mark.parametrize(("knob", "kind"), [(1, "pinned_allocation"), (2, "managed")])
def test_scratch_space_on_the_host_is_slow_and_in_doubt(cost, knob, kind):
    slow, usual = cost("fresh_scratch", knob, rehearse=False), cost("fresh_scratch", 0)
    assert slow.least_microseconds > 5 * usual.microseconds
    assert (kinds(slow)[0], slow.most_microseconds) == (kind, math.inf)
    assert (usual.doubt, usual.most_microseconds) == (None, usual.microseconds)


def test_memory_that_is_kept_between_calls_costs_only_its_use(cost):
    usual, pinned, managed = (cost("kept_scratch", knob) for knob in range(3))
    assert set(kinds(pinned)) == {"pinned"}
    assert pinned.microseconds == pytest.approx(2 * 4 * TIMED * Rates().host_byte / 1e3, rel=0.02)
    assert (managed.doubt, managed.least_microseconds) == ("managed", usual.least_microseconds)


@pytest.mark.parametrize("rehearse", [True, False])
def test_the_hosts_work_is_counted(cost, rehearse):
    timed, usual = 1 << 22, cost("strided", 1, timed=1 << 22).microseconds
    loop = cost("host_loop", 1, timed=timed, rehearse=rehearse)
    assert (kinds(loop)[0], loop.doubt) == ("host_work", "host_work")
    assert 1 < (loop.microseconds - usual) * 1e3 / timed < 4  # nanoseconds for each lap
    sleep = cost("host_sleep", 3000, timed=timed, rehearse=rehearse)
    assert sleep.microseconds == pytest.approx(usual + 3000, rel=0.001)
    assert cost("host_loop", 1 << 14, timed=timed).microseconds == usual


@pytest.mark.parametrize(
    ("function", "knob", "doubt"),
    [
        ("watches_the_clock", 2, "host_waits"),
        ("spins_on_a_flag", 0, "host_waits"),
        ("fresh_scratch", 1, "pinned_allocation"),
    ],
)
def test_the_figure_depends_on_neither_real_time_nor_host_addresses(report, function, knob, doubt):
    first, second = (estimate(report(function, N, knob)) for _ in range(2))
    assert (first.microseconds, first.doubt) == (second.microseconds, doubt)


@pytest.mark.parametrize("streams", [2, 8])
def test_grids_that_leave_room_overlap_in_several_streams(cost, streams):
    one, several = (cost("one_block_in_each_stream", count) for count in (1, streams))
    assert several.microseconds == pytest.approx(one.microseconds / streams, rel=0.05)


def test_long_runs_for_each_thread_overflow_l1(cost):
    def reads_of_each_byte(length):
        return cost("run_per_thread", length).traffic.l2 / (4 * TIMED)

    assert reads_of_each_byte(4) == pytest.approx(1.25)  # with the output, a quarter as long
    assert reads_of_each_byte(64) > 1.8


def test_scattered_atomics_queue_at_their_cache_line(report):
    def queued(step):
        (kernel,) = Counters.of(report("one_line_of_bins", 32, step)).kernels
        return sum(tally.queued for tally in kernel.tallies)

    assert [queued(step) for step in (1, 7, 0)] == [10 * 4, 10 * 4, 10 * 32]


def test_pinned_memory_that_every_call_leaks_is_charged(cost):
    assert cost("leaks_pinned_memory").doubt == "kept_allocation"


def test_one_long_block_is_not_shared_out_among_the_others(cost, report):
    growing = cost("long_first_block", timed=16 * N)
    direct = estimate(report("long_first_block", 16 * N))
    assert kinds(growing)[0] == "imbalance"
    assert growing.microseconds == pytest.approx(direct.microseconds, rel=0.1)
    assert cost("long_first_block", 4096, timed=16 * N).microseconds < growing.microseconds / 50


def test_data_that_fits_in_l1_when_counted_is_fetched_again_when_timed(cost):
    one, three = (cost("several_passes", count).microseconds for count in (1, 3))
    assert three == pytest.approx(3 * one, rel=0.1)
    one, three = (cost("several_passes", count, timed=N).microseconds for count in (1, 3))
    assert three < 1.5 * one


def test_a_table_that_outgrows_the_constant_cache_is_charged_and_in_doubt(report):
    def with_taps(count, has_uniform_constants):
        counted = report("constant_table", 4096, count)
        counted["counters"]["kernels"][0]["has_uniform_constants"] = has_uniform_constants
        return estimate(counted)

    assert "constant_misses" not in kinds(with_taps(512, True)) + kinds(with_taps(2048, False))
    missing = with_taps(2048, True)
    assert missing.doubt == "constant_misses"
    assert missing.least_microseconds <= with_taps(2048, False).microseconds < missing.microseconds


def test_float_atomics_in_shared_memory_keep_loads_from_overlapping(report):
    whole, floats = (
        Counters.of(report("shared_bins", 4096, knob)).kernels[0].path for knob in (0, 1)
    )
    assert floats.dram_waits == 4096 // 32 >= 4 * whole.dram_waits


def test_grids_that_only_the_timed_size_launches_are_charged(report):
    timed = 1 << 18
    growth = Growth(
        timed / 2048,
        1,
        0.5,
        report("grid_for_each_power", 1024),
        report("grid_for_each_power", 2048, told=timed, rehearse=True),
    )
    projected = estimate(report("grid_for_each_power", 2048), growth)
    true = estimate(report("grid_for_each_power", timed))
    assert projected.microseconds == pytest.approx(true.microseconds, rel=0.15)


def test_a_host_loop_that_is_short_in_the_smaller_run_still_grows(report):
    growth = Growth(64, 1, 0.5, report("host_loop", 2048, 1))
    assert kinds(estimate(report("host_loop", 4096, 1), growth))[0] == "host_work"


@pytest.mark.parametrize(("laps", "is_new"), [(2, True), (4, False)])
def test_an_unrolled_loop_that_the_counted_size_skips_is_noticed(report, laps, is_new):
    timed = report("capped_grid", 1024 * laps, 4, told=1 << 16, rehearse=True)
    assert runs_new_loop(timed, report("capped_grid", 1024 * laps, 4)) == is_new


def test_blocks_of_less_than_a_warp_get_the_benefit_of_the_doubt(report):
    part, whole = (estimate(report("one_block_of", 1 << 16, threads)) for threads in (16, 32))
    assert part.least_microseconds / part.microseconds < 0.7 * (
        whole.least_microseconds / whole.microseconds
    )
