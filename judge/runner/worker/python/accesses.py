"""Checking the loads and stores of one interpreted launch, for bounds and for races."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from judge.runner.worker.executor import Message

_NOBODY = -1
_LINE_BITS = 20  # an access is recorded as its program's number, followed by its line


class StoppedError(BaseException):
    """Ends a call with a finding. No `except Exception` in a submission can swallow it."""

    def __init__(self, kind: str, message: str, advice: str | None, line: int | None) -> None:
        self.finding: Message = {
            "kind": kind,
            "severity": "error",
            "message": message,
            "advice": advice,
            "file": "solution.py",
            "line": line,
        }


@dataclass
class Region:
    """The memory behind a tensor that the kernel was given."""

    name: str
    start: int
    size: int
    item_size: int
    raced_for: bool  # whether to look for races in it
    records: dict[str, NDArray[np.int64]] = field(default_factory=dict)  # by verb, then element

    def holds(self, low: Any, high: Any) -> Any:
        return (self.start <= low) & (high <= self.start + self.size)


class Accesses:
    """`program` gives the running program's number and its name."""

    def __init__(
        self,
        regions: Sequence[Region],
        program: Callable[[], tuple[int, str]],
        line: Callable[[], int | None],
    ) -> None:
        self._regions, self._program, self._line = regions, program, line
        self.race: StoppedError | None = None
        self.handshakes = False  # atomics by which programs may have taken turns

    def check(self, verb: str, pointers: Any, mask: Any, width: int, values: Any = None) -> None:
        """`verb` is reads, writes or updates. Raises StoppedError if it is out of bounds."""
        mask = np.broadcast_to(mask, pointers.shape).astype(bool, copy=False)
        addresses = pointers[mask].view(np.int64)
        if not addresses.size:
            return
        low, high = int(addresses.min()), int(addresses.max()) + width
        region = next((region for region in self._regions if region.holds(low, high)), None)
        if region is None:
            self._refuse_strays(verb, addresses, width)
        elif region.raced_for and width == region.item_size and not self.race:
            stored = None if values is None else np.broadcast_to(values, mask.shape)[mask]
            self._note(verb, region, (addresses - region.start) // width, stored)

    def _refuse_strays(self, verb: str, addresses: NDArray[np.int64], width: int) -> None:
        inside = np.zeros(addresses.size, bool)
        for region in self._regions:
            inside |= region.holds(addresses, addresses + width)
        if inside.all():
            return
        stray = int(addresses[~inside][0])
        where = f"the address {stray:#x}, which lies in none of the kernel's tensors"
        if self._regions:
            first = int(addresses[0])
            near = min(self._regions, key=lambda r: max(r.start - first, first - r.start - r.size))
            index, count = (stray - near.start) // near.item_size, near.size // near.item_size
            where = (
                f"{near.name}[{index}], but {near.name} has {count:,} element{'s' * (count != 1)}"
            )
        advice = "Give every load and store a mask that keeps its offsets inside the tensor."
        message = f"{self._program()[1]} {verb} {where}"
        raise StoppedError("out_of_bounds", message, advice, self._line())

    def _note(self, verb: str, region: Region, indices: NDArray[np.int64], stored: Any) -> None:
        program, name = self._program()
        line = self._line() or 0
        changing = indices
        if stored is not None:  # storing what is already there harms nobody
            held = memoryview((ctypes.c_char * region.size).from_address(region.start))
            bits = f"u{region.item_size}"
            changing = indices[np.frombuffer(held, bits)[indices] != stored.view(bits)]
        for did, record in region.records.items():
            if did == verb != "writes":
                continue
            earlier = record[changing]
            others = np.flatnonzero((earlier != _NOBODY) & (earlier >> _LINE_BITS != program))
            if others.size:
                message = (
                    f"{name} {verb} {region.name}[{changing[others[0]]}], which another program "
                    f"of the same launch {did}"
                )
                advice = "Programs run in any order. Use tl.atomic_add, or a second launch."
                self.race = StoppedError("race", message, advice, line)
                other_line = int(earlier[others[0]]) % (1 << _LINE_BITS)
                self.race.finding |= {"other_file": "solution.py", "other_line": other_line}
                return
        if verb not in region.records:
            region.records[verb] = np.full(region.size // region.item_size, _NOBODY)
        # Programs run in turn, so it is enough to keep the last write and the first of the rest.
        record = region.records[verb]
        kept = indices if verb == "writes" else indices[record[indices] == _NOBODY]
        record[kept] = program << _LINE_BITS | line
