"""When each launch, copy and fill would run, given the order that the streams impose."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.sim.cost import gpu
from judge.sim.cost.counters import Command, Counters
from judge.sim.cost.model import KernelCost
from judge.sim.cost.outside import byte_nanoseconds


@dataclass(frozen=True)
class Scheduled:
    command: Command
    start: float  # in microseconds
    end: float
    engine: str  # the multiprocessors, or the copy engine for one direction
    share: float  # of its engine that it fills


def schedule(counters: Counters, kernels: Sequence[KernelCost]) -> list[Scheduled]:
    """In the order of issue. `kernels` are the costs at the size that was counted."""
    placed: list[Scheduled] = []
    for command in sorted(counters.commands, key=lambda command: command.id):
        engine, share, length = _demand(command, kernels)
        before = (each.end for each in placed if not _are_unordered(each.command, command))
        ready = max(before, default=0.0)
        rivals = [each for each in placed if each.engine == engine and each.end > ready]
        starts = sorted([ready, *(each.end for each in rivals)])
        start = next(at for at in starts if _load(rivals, at, at + length) + share <= 1.001)
        placed.append(Scheduled(command, start, start + length, engine, share))
    return placed


def _demand(command: Command, kernels: Sequence[KernelCost]) -> tuple[str, float, float]:
    if command.kind == "kernel":
        cost = kernels[command.kernel]
        room = gpu.MULTIPROCESSORS * cost.counted.occupancy.blocks
        share = min(cost.counted.grid_blocks / room, 1)
        return "multiprocessors", share, cost.microseconds / cost.counted.launches
    rates = gpu.Rates()
    length = (rates.launch + command.bytes * byte_nanoseconds(command.kind, rates)) / 1e3
    over_the_bus = command.kind in ("to_device", "to_host")
    return command.kind if over_the_bus else "multiprocessors", 1, length


def _are_unordered(one: Command, other: Command) -> bool:
    return one.id in other.beside or other.id in one.beside


def _load(rivals: Sequence[Scheduled], start: float, end: float) -> float:
    return sum(each.share for each in rivals if each.start < end and each.end > start)
