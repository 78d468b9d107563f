"""Saying in words where the modelled time goes."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from judge.sim.cost import gpu
from judge.sim.cost.charges import Charges, Reason
from judge.sim.cost.counters import Launches, Tally
from judge.sim.cost.growth import Projection

_ADVICE = {
    Reason.UNCOALESCED: (
        "Make consecutive threads (threadIdx.x) touch consecutive addresses. If the layout "
        "forbids it, pass a tile through shared memory."
    ),
    Reason.BANK_CONFLICTS: (
        "Lanes whose words lie a multiple of 32 apart take turns. Pad each row of the array by "
        "one element, or index it so that neighbouring lanes touch neighbouring words."
    ),
    Reason.CONSTANT_DIVERGENCE: (
        "Constant memory is quick only when a whole warp reads one address. Keep this table in "
        "shared or global memory."
    ),
    Reason.CONTENTION: (
        "Combine values in registers first, then across the warp or the block, and let one thread "
        "do the atomic."
    ),
    Reason.DIVERGENCE: (
        "Arrange the work so that the threads of a warp take the same branch, and make the block "
        "a multiple of 32 threads."
    ),
    Reason.INSTRUCTIONS: (
        "Look for work that is repeated, or that could leave the loop. Integer division and "
        "remainder take about 20 instructions each."
    ),
    Reason.ACCESSES: (
        "Use each value more than once after loading it: give a thread several results to hold in "
        "registers, or move 16 bytes at a time."
    ),
    Reason.TRAFFIC: (
        "If the data is read or written more than once, fuse those passes. If not, this is as "
        "quick as memory allows."
    ),
    Reason.SMALL_BLOCKS: (
        "Use blocks of 128 to 512 threads, and give each thread several elements."
    ),
    Reason.SMALL_GRID: (
        "A block runs on one multiprocessor. Size the grid from the input, so that there are "
        "several blocks for each."
    ),
    Reason.LOW_OCCUPANCY: (
        "With few warps resident, nothing runs while they wait. Use less of it for each block, or "
        "keep more loads in flight in each thread."
    ),
    Reason.WAITING: (
        "Keep more bytes in flight: load several elements, or a float4, before using any."
    ),
    Reason.BARRIERS: (
        "Let each thread do more between barriers, such as combining many elements in a register "
        "before the block works together."
    ),
    Reason.LAUNCHES: (
        "A launch costs a few microseconds however little it does. Cover the input with one grid."
    ),
}
_TRANSFERS = {
    "fill": ("memsets fill", "Is all of that memory read before it is written?"),
    "on_device": ("copies on the device move", "Let the kernel read the data where it is."),
    "with_host": ("copies to or from the host move", "Keep intermediate results on the device."),
}
TRANSFER_KINDS = frozenset(_TRANSFERS)


@dataclass(frozen=True)
class Cause:
    kind: str
    message: str
    advice: str
    file: str | None = None
    line: int | None = None
    share: float = 0.0  # of the whole modelled time

    def plus(self, share: float) -> "Cause":
        return dataclasses.replace(self, share=self.share + share)


def explain(one: Projection, times: Charges) -> Iterator[tuple[float, Cause]]:
    """A cause, with its nanoseconds, for each reason on each line."""
    tallies = {(t.file, t.line, t.operation): t for t in one.kernel.tallies}
    totals: dict[tuple[Reason, str | None, int | None, str | None], float] = defaultdict(float)
    for charge, time in times.items():
        totals[charge.reason, charge.file, charge.line, charge.operation] += time
    for (reason, file, line, operation), time in totals.items():
        if reason is Reason.LAUNCHES and one.launches < 2:
            continue  # no solution can do without it
        if operation:
            message = _of_line(reason, tallies[file, line, operation])
        else:
            message = _of_launch(reason, one)
            if busiest := _busiest(one.kernel, reason):
                file, line = busiest.file, busiest.line
        yield time, Cause(reason.name.lower(), message, _ADVICE[reason], file, line)


def explain_transfers(kind: str, count: float, size: float) -> Cause:
    what, advice = _TRANSFERS[kind]
    return Cause(kind, f"{what} {size / 1e6:,.1f} MB in {_counted(count, 'call')}", advice)


def _busiest(kernel: Launches, reason: Reason) -> Tally | None:
    """The line to point at for a cause that belongs to the whole launch."""
    if reason is Reason.BARRIERS:
        return max(kernel.tallies, key=lambda tally: tally.slots, default=None)
    if reason not in (Reason.WAITING, Reason.SMALL_GRID):
        return next((tally for tally in kernel.tallies if tally.line), None)
    loads = (tally for tally in kernel.tallies if tally.operation == "global_load")
    return max(loads, key=lambda tally: tally.l2_sectors, default=None)


def _of_line(reason: Reason, tally: Tally) -> str:
    space, _, action = tally.operation.rpartition("_")

    def each(total: int) -> str:
        return f"{total / tally.count:.1f}".removesuffix(".0")

    match reason:
        case Reason.UNCOALESCED:
            worst = tally.worst
            assert worst is not None
            # A line with several accesses averages them, which hides the bad one.
            which = "each" if worst.needed * tally.count <= 1.1 * tally.sectors else "at worst, a"
            return (
                f"{which} warp's {action} touches {worst.needed} sectors "
                f"where {worst.ideal} would do"
            )
        case Reason.BANK_CONFLICTS:
            return (
                f"bank conflicts make a warp's shared {action} take {each(tally.wavefronts)} turns "
                f"where {each(tally.ideal_wavefronts)} would do"
            )
        case Reason.CONSTANT_DIVERGENCE:
            addresses = each(tally.wavefronts + tally.count)
            return f"a warp reads {addresses} different constant addresses, one after another"
        case Reason.CONTENTION:
            return f"atomics on one {space} address run one after another"
        case Reason.DIVERGENCE:
            return f"on average only {each(tally.lanes)} of a warp's 32 lanes are active"
        case Reason.INSTRUCTIONS:
            return "the schedulers are kept busy issuing this line's instructions"
        case Reason.ACCESSES:
            what = f"{space} {action}s" if space else {"local": "local-memory accesses"}.get(action)
            return f"the load/store unit is kept busy by this line's {what or 'shuffles'}"
    return f"this line's {action}s are limited by memory bandwidth"


def _of_launch(reason: Reason, one: Projection) -> str:
    kernel = one.kernel
    blocks = f"{_counted(one.blocks, 'block')} of {_counted(kernel.threads, 'thread')}"
    match reason:
        case Reason.SMALL_BLOCKS:
            return f"the GPU spends time starting and ending {blocks}, each with little to do"
        case Reason.SMALL_GRID:
            return (
                f"a grid of {blocks} cannot fill a GPU with {gpu.MULTIPROCESSORS} multiprocessors"
            )
        case Reason.LOW_OCCUPANCY:
            resident = kernel.occupancy
            return (
                f"its use of {resident.limit} lets a multiprocessor hold only {resident.warps} "
                f"warps of {gpu.WARP_SLOTS}"
            )
        case Reason.BARRIERS:
            return "each block goes through a chain of short steps and barriers"
        case Reason.LAUNCHES:
            return f"the kernel is launched {_counted(one.launches, 'time')}"
    return "warps wait for memory with too few loads in flight"


def _counted(number: float, noun: str) -> str:
    return f"{round(number):,} {noun}{'' if round(number) == 1 else 's'}"
