"""The counters, against figures worked out by hand."""

import pytest

from judge.sim.cost.counters import Counters, Transfers
from judge.sim.cost.gpu import occupancy


@pytest.fixture
def tally(report):
    def find(operation, *call):
        (kernel,) = Counters.of(report(*call)).kernels
        return [each for each in kernel.tallies if each.operation == operation]

    return find


@pytest.mark.parametrize(
    ("stride", "sectors", "ideal", "lines", "partial"),
    [(0, 1, 1, 1, 1), (1, 4, 4, 1, 0), (2, 8, 4, 2, 8), (8, 32, 4, 8, 32), (32, 32, 4, 32, 32)],
)
def test_sectors_follow_the_stride(tally, program, stride, sectors, ideal, lines, partial):
    (store,) = tally("global_store", "one_warp_strided", 1024, stride)
    assert (store.sectors, store.ideal_sectors) == (sectors, ideal)
    assert (store.wavefronts, store.partial_sectors) == (lines, partial)
    assert store.line == program.line_of("the strided store")
    assert store.worst.offsets == [4 * stride * lane for lane in range(32)]


def test_addresses_that_fall_and_repeat_share_their_sectors(tally):
    # 63 steps backwards through 64 floats, and 40 visits eight places four times each.
    assert tally("global_store", "one_warp_strided", 64, 63)[0].sectors == 5
    assert tally("global_store", "one_warp_strided", 64, 40)[0].sectors == 8


def test_a_line_comes_from_dram_once_and_from_l2_once_a_block(tally):
    (load,) = tally("global_load", "same_line_everywhere", 256)
    assert (load.sectors, load.l2_sectors, load.dram_sectors) == (8 * 4, 4 * 4, 4)


@pytest.mark.parametrize(("width", "turns"), [(0, 1), (1, 1), (2, 2), (16, 16), (32, 32), (33, 1)])
def test_bank_conflicts(tally, width, turns):
    (load,) = tally("shared_load", "shared_column", 2048, width)
    assert (load.wavefronts, load.ideal_wavefronts) == (turns, 1)


@pytest.mark.parametrize(("width", "loads"), [(4, 1), (5, 4)])
def test_neighbouring_shared_loads_merge_only_when_aligned(tally, width, loads):
    (load,) = tally("shared_load", "neighbours", 2048, width)
    assert (load.count, load.wavefronts, load.ideal_wavefronts) == (loads, 4, 4)


def test_idle_lanes_do_no_arithmetic(tally, program):
    line = program.line_of("only some lanes")
    (issued,) = (each for each in tally("issue", "some_lanes", 32, 5) if each.line == line)
    assert (issued.lanes, issued.flops) == (5 * issued.count, 5 * 2)


def test_float_atomics_queue_by_lane_and_integer_ones_by_warp(tally):
    assert tally("global_atomic", "capped_sum", 1024, 4)[0].queued == 1024
    assert tally("global_atomic", "integer_sum", 1024)[0].queued == 32


def test_launches_of_one_shape_are_counted_together(report):
    (kernel,) = Counters.of(report("launch_for_each", 1024)).kernels
    assert (kernel.launches, kernel.blocks, kernel.path.dram_waits) == (4, 4, 4)


def test_transfers(report):
    transfers = Counters.of(report("through_the_host", 100)).transfers
    assert {kind: each for kind, each in transfers.items() if each.count} == {
        "with_host": Transfers(2, 800),
        "on_device": Transfers(1, 8),
        "fill": Transfers(1, 12),
    }


def test_a_rehearsal_notes_the_work_and_does_none(report):
    rehearsed = report("capped_sum", 32, 1000, told=1 << 24, rehearse=True)
    (kernel,) = Counters.of(rehearsed).kernels
    assert (kernel.grid, rehearsed["warp_instructions"], rehearsed["findings"]) == (
        [1000, 1, 1],
        0,
        [],
    )
    copied = report("through_the_host", 32, told=1 << 20, rehearse=True)
    assert (Counters.of(copied).transfers["with_host"].bytes, copied["findings"]) == (8 << 20, [])
    assert report("one_warp_strided", 1024, 1)["warp_instructions"] > 0


def test_counting_is_repeatable_and_optional(report):
    assert report("strided", 4096, 33) == report("strided", 4096, 33)
    assert "counters" not in report("strided", 4096, 33, count=False)


@pytest.mark.parametrize(
    ("threads", "registers", "shared", "warps", "limit"),
    [
        (256, 32, 0, 64, "threads"),
        (768, 16, 0, 48, "threads"),
        (32, 16, 0, 32, "blocks"),
        (256, 33, 0, 48, "registers"),
        (128, 255, 0, 8, "registers"),
        (128, 16, 48 * 1024, 16, "shared memory"),
    ],
)
def test_occupancy(threads, registers, shared, warps, limit):
    found = occupancy(threads, registers, shared)
    assert (found.warps, found.limit) == (warps, limit)


def test_shared_loads_do_not_merge_if_only_the_run_shows_their_alignment(tally):
    (load,) = tally("shared_load", "neighbours_at_a_given_width", 128, 4)
    assert (load.count, load.wavefronts) == (4, 16)


def test_a_load_that_straddles_two_lines_takes_one_turn(tally):
    (load,) = tally("global_load", "shifted_warp", 64, 1)
    assert (load.lines, load.wavefronts) == (2, 1)


def test_a_table_that_every_block_reads_stays_in_l1(tally):
    few, many = (tally("global_load", "table_for_many_blocks", n)[0] for n in (32 * 64, 32 * 640))
    assert few.l2_lines == many.l2_lines < 16


@pytest.mark.parametrize(("knob", "loads_together"), [(0, 1), (1, 16)])
def test_ptxas_unrolls_a_simple_loop_again(report, knob, loads_together):
    (kernel,) = Counters.of(report("one_warp_walks", 32 * 640, knob)).kernels
    assert kernel.path.dram_waits == 640 // loads_together
