"""When each launch, copy and fill would run, given the order that the streams impose."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judge.sim.cost import gpu
from judge.sim.cost.counters import Command
from judge.sim.cost.outside import byte_nanoseconds

OVER_THE_BUS = ("to_device", "to_host")  # each direction has one copy engine
_MULTIPROCESSORS, _BUS = "multiprocessors", "bus"


class Demand(NamedTuple):
    length: float  # nanoseconds, with nothing beside it
    uses: Mapping[str, float]  # how long it would keep each engine full


@dataclass(frozen=True)
class Scheduled:
    command: Command
    start: float  # in nanoseconds
    end: float
    length: float  # with nothing beside it


def of_kernel(alone: float, among_many: float) -> Demand:
    """A grid that cannot fill the GPU takes less of it than its length."""
    return Demand(alone, {_MULTIPROCESSORS: among_many})


def of_transfer(kind: str, size: float, rates: gpu.Rates) -> Demand:
    moving = size * byte_nanoseconds(kind, rates)
    length = rates.launch + moving
    if kind in OVER_THE_BUS:
        return Demand(length, {_BUS: moving * rates.duplex})
    return Demand(length, {_MULTIPROCESSORS: moving})


class Engines:
    """One GPU's. Work ends when it has run and every engine has done its part."""

    def __init__(self) -> None:
        self._free: dict[str, float] = defaultdict(float)

    def place(self, kind: str, demand: Demand, ready: float) -> tuple[float, float]:
        """When it starts and ends."""
        free = self._free
        start = max(ready, free[kind])  # a copy engine does one thing at a time
        for engine, time in demand.uses.items():
            free[engine] = max(free[engine], start) + time
        end = max([start + demand.length, *(free[engine] for engine in demand.uses)])
        if kind in OVER_THE_BUS:
            free[kind] = end
        return start, end


def schedule(
    commands: Sequence[Command], demand_of: Callable[[Command], Demand], rates: gpu.Rates
) -> list[Scheduled]:
    """In the order of issue."""
    placed: list[Scheduled] = []
    engines = Engines()
    for number, command in enumerate(sorted(commands, key=lambda command: command.id)):
        demand = demand_of(command)
        before = [each.end for each in placed if not _are_unordered(each.command, command)]
        start, end = engines.place(command.kind, demand, max([number * rates.launch, *before]))
        placed.append(Scheduled(command, start, end, demand.length))
    return placed


def overlap(placed: Sequence[Scheduled]) -> float:
    """The time from first to last, as a fraction of the time of one after another."""
    in_turn = sum(each.length for each in placed)
    return min(max(each.end for each in placed) / in_turn, 1) if placed else 1


def one_way(placed: Sequence[Scheduled]) -> float:
    """The fraction of the timeline that copying both ways at once could still save, at most."""
    up, down = ([each for each in placed if each.command.kind == way] for way in OVER_THE_BUS)
    if not up or not down:
        return 0
    together = sum(max(min(a.end, b.end) - max(a.start, b.start), 0) for a in up for b in down)
    shorter = min(sum(each.end - each.start for each in way) for way in (up, down))
    return (shorter - together) / max(each.end for each in placed)


def _are_unordered(one: Command, other: Command) -> bool:
    return one.id in other.beside or other.id in one.beside
