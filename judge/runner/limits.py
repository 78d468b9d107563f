"""Holding a worker to its time and memory, from outside it."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from judge.errors import JudgeError

OUTPUT_BYTES = 4 << 20  # over a worker's life
_TICK = os.sysconf("SC_CLK_TCK")
_PAGE = os.sysconf("SC_PAGE_SIZE")


@dataclass(frozen=True)
class Limits:
    """For one request."""

    seconds: float  # spent computing on the host, waiting for a GPU, or asleep
    memory: int  # bytes beyond what the worker held before its first request
    wall_seconds: float = 600  # after which the judge gives no verdict


@dataclass(frozen=True)
class Usage:
    cpu: float
    asleep: bool
    resident: int

    @classmethod
    def of(cls, pid: int) -> "Usage":
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        ticks = int(fields[11]) + int(fields[12])
        return cls(ticks / _TICK, fields[0] in (b"S", b"T"), int(fields[21]) * _PAGE)


class Meter:
    """Counts the time that the submission uses, but not the time that it waits for a core."""

    def __init__(
        self, pid: int, limits: Limits, resident: int, engine: Callable[[], float]
    ) -> None:
        self._pid, self._limits, self._resident, self._engine = pid, limits, resident, engine
        self._started = self._looked = time.monotonic()
        self._last: tuple[Usage, float] | None = None
        self._charged, self._peak = 0.0, 0

    def exceeded(self) -> Literal["time", "memory"] | None:
        """`time` or `memory`, once that limit is passed."""
        now, usage, simulated = time.monotonic(), Usage.of(self._pid), self._engine()
        if self._last:
            before, simulated_before = self._last
            # Time spent getting new pages is free: it varies widely, and memory has its own limit.
            if usage.resident <= self._peak:
                self._charged += (usage.cpu - before.cpu) - (simulated - simulated_before)
            if usage.asleep and before.asleep and usage.cpu == before.cpu:
                self._charged += min(now - self._looked, 0.1)
        self._peak = max(self._peak, usage.resident)
        self._last, self._looked = (usage, simulated), now
        if usage.resident - self._resident > self._limits.memory:
            return "memory"
        if self._charged > self._limits.seconds:
            return "time"
        if now - self._started > self._limits.wall_seconds:
            raise JudgeError(
                f"One case was still running after {self._limits.wall_seconds:.0f} seconds, but "
                "had not used up its own time limit. The machine may be overloaded; try again."
            )
        return None
