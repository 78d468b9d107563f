"""The costs outside the kernels: copies, fills, allocations and the host's own work."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from judge.sim.cost import gpu
from judge.sim.cost.causes import Cause
from judge.sim.cost.counters import Counters
from judge.sim.cost.growth import Growth

# Any solve takes this many steps of host code. They are part of the rates for a call and a launch.
_STEPS_OF_A_CALL, _STEPS_OF_A_COMMAND = 4096, 64


class Outside(NamedTuple):
    nanoseconds: float
    cause: Cause


def byte_nanoseconds(kind: str, rates: gpu.Rates) -> float:
    """For a copy or a fill."""
    dram = rates.dram_sector / gpu.SECTOR_BYTES
    return {"fill": dram, "on_device": 2 * dram}.get(kind, rates.host_byte)


def outside_costs(counters: Counters, growth: Growth, rates: gpu.Rates) -> Iterator[Outside]:
    smaller = Counters.of(growth.smaller_report) if growth.smaller_report else counters
    timed = Counters.of(growth.rehearsal) if growth.rehearsal else None

    def when_timed(amount: Callable[[Counters], float]) -> float:
        return amount(timed) if timed else growth.at_least(amount(counters), amount(smaller))

    for kind, now in counters.transfers.items():
        count = (timed.transfers[kind] if timed else now).count
        if timed and kind != "managed":  # no kernel touches memory in a rehearsal
            size = float(timed.transfers[kind].bytes)
        else:
            scaled = growth.at_least if kind.endswith("allocation") else growth.linear
            size = scaled(now.bytes, smaller.transfers[kind].bytes)
        if time := _transfer_nanoseconds(kind, count, size, rates):
            yield Outside(time, Cause.of(kind, {"megabytes": size / 1e6, "count": count}))
    # The first call may fill a cache. A second and smaller one that allocates too is leaking.
    if growth.smaller_report and (leaks := smaller.kept_allocations):
        yield Outside(leaks * gpu.ALLOCATION_NS, Cause.of("kept_allocation", {"count": leaks}))
    # A loop may be longer than usual in one run and not in the other, so the whole is projected.
    shown = timed or counters
    usual = gpu.HOST_STEP_NS * (_STEPS_OF_A_CALL + _STEPS_OF_A_COMMAND * shown.command_count)
    if _host_nanoseconds(shown) > usual and (work := when_timed(_host_nanoseconds) - usual) > 0:
        yield Outside(work, Cause.of("host_work", {"microseconds": work / 1e3}))
    if sleep := when_timed(lambda each: each.host.sleep_nanoseconds):
        yield Outside(sleep, Cause.of("host_sleep", {"microseconds": sleep / 1e3}))


def _transfer_nanoseconds(kind: str, count: int, size: float, rates: gpu.Rates) -> float:
    match kind:
        case "pinned_allocation":
            return count * gpu.ALLOCATION_NS + size * gpu.PAGE_LOCK_BYTE_NS
        case "managed_allocation":
            return count * gpu.ALLOCATION_NS
    return count * rates.launch + size * byte_nanoseconds(kind, rates)


def _host_nanoseconds(counters: Counters) -> float:
    return counters.host.steps * gpu.HOST_STEP_NS + counters.host.bytes * gpu.HOST_COPY_BYTE_NS
