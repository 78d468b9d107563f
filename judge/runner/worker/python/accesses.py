"""Checking the loads and stores of one interpreted launch, for bounds and for races."""

import ctypes
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from judge.result import Kind
from judge.result.wording import Phrase, phrase
from judge.runner.worker.python.solution import StoppedError, finding

_NOBODY = -1
_LINE_BITS = 20  # an access is recorded as its program's number, followed by its line


@dataclass
class Region:
    """The memory behind a tensor that the kernel was given."""

    name: str
    start: int
    size: int
    item_size: int
    check_races: bool
    records: dict[str, NDArray[np.int64]] = field(default_factory=dict)  # by verb, then element

    def holds(self, low: Any, high: Any) -> Any:
        return (self.start <= low) & (high <= self.start + self.size)


class Accesses:
    """`program` gives the running program's number and its name."""

    def __init__(
        self,
        regions: Sequence[Region],
        program: Callable[[], tuple[int, Phrase]],
        line: Callable[[], int | None],
    ) -> None:
        self._regions, self._program, self._line = regions, program, line
        self.race: StoppedError | None = None
        self.handshakes = False  # whether programs may have ordered themselves with atomics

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
        elif region.check_races and width == region.item_size and not self.race:
            stored = None if values is None else np.broadcast_to(values, mask.shape)[mask]
            self._note(verb, region, (addresses - region.start) // width, stored)

    def _refuse_strays(self, verb: str, addresses: NDArray[np.int64], width: int) -> None:
        inside = np.zeros(addresses.size, bool)
        for region in self._regions:
            inside |= region.holds(addresses, addresses + width)
        if inside.all():
            return
        stray = int(addresses[~inside][0])
        program, does, line = self._program()[1], phrase(f"triton_access.{verb}"), self._line()
        if not self._regions:
            raise StoppedError(
                finding(
                    Kind.OUT_OF_BOUNDS,
                    "triton_address",
                    line,
                    program=program,
                    does=does,
                    address=stray,
                )
            )
        first = int(addresses[0])
        near = min(self._regions, key=lambda r: max(r.start - first, first - r.start - r.size))
        raise StoppedError(
            finding(
                Kind.OUT_OF_BOUNDS,
                "triton_element",
                line,
                program=program,
                does=does,
                array=near.name,
                index=(stray - near.start) // near.item_size,
                count=near.size // near.item_size,
            )
        )

    def _note(self, verb: str, region: Region, indices: NDArray[np.int64], stored: Any) -> None:
        program, name = self._program()
        line = self._line() or 0
        changing = indices
        if stored is not None:  # storing the value that is already there is not a race
            held = memoryview((ctypes.c_char * region.size).from_address(region.start))
            bits = f"u{region.item_size}"
            changing = indices[np.frombuffer(held, bits)[indices] != stored.view(bits)]
        for did, record in region.records.items():
            if did == verb != "writes":
                continue
            earlier = record[changing]
            others = np.flatnonzero((earlier != _NOBODY) & (earlier >> _LINE_BITS != program))
            if others.size:
                race = finding(
                    Kind.RACE,
                    "triton",
                    line,
                    program=name,
                    does=phrase(f"triton_access.{verb}"),
                    array=region.name,
                    index=int(changing[others[0]]),
                    other_does=phrase(f"triton_access.{did}"),
                )
                other_line = int(earlier[others[0]]) % (1 << _LINE_BITS)
                self.race = StoppedError(replace(race, other_file=race.file, other_line=other_line))
                return
        if verb not in region.records:
            region.records[verb] = np.full(region.size // region.item_size, _NOBODY)
        # Programs run in turn, so it is enough to keep the last write and the first of the rest.
        record = region.records[verb]
        kept = indices if verb == "writes" else indices[record[indices] == _NOBODY]
        record[kept] = program << _LINE_BITS | line
