"""The memory accesses of one call, as core/trace records them for the kernel viewer.

The worker imports this, so it must stay quick to import. Bytes are written in hexadecimal.
"""

from typing import Literal

from msgspec import Struct

Verb = Literal["read", "write", "update"]


class TraceBounds(Struct, frozen=True):
    """The trace stops at the first of these that it reaches. The call itself runs on."""

    accesses: int = 8192  # each is one instruction of one warp; as many barriers may pass
    launches: int = 128
    content_bytes: int = 2 << 20  # past this, it goes on without the values in global memory


class SourcePlace(Struct, frozen=True):
    file: str
    line: int  # 0 if it is not known


class TracedArray(Struct, frozen=True):
    """An allocation, a device variable, or a shared array of one kernel."""

    name: str  # empty for dynamic shared memory, and for what the submission allocated
    space: Literal["global", "shared", "constant"]
    declared: bool  # whether it is one of the problem's arrays
    size: int
    element_size: int  # 0 if it was not declared and nothing touched it
    skew: int  # how many bytes into a cache line it starts


class TracedLaunch(Struct, frozen=True):
    kernel: str
    grid: tuple[int, int, int]
    block: tuple[int, int, int]
    contents: dict[str, str]  # at its start, by array, unless an earlier launch lists the same
    has_contents: bool  # False if some were left out, to stay within the bounds
    barriers: dict[str, list[SourcePlace]]  # by block, those that it passed


class TracedAccess(Struct, frozen=True):
    """One instruction of one warp, on one array."""

    launch: int
    block: int
    warp: int
    phase: int  # how many barriers the block had passed
    place: SourcePlace
    opcode: str
    verb: Verb
    array: int
    size: int  # in bytes, for each lane
    lanes: int  # one bit for each
    offsets: list[int]  # in bytes, for each of those lanes; they may be outside the array
    values: list[str]  # read, or in memory after the write; none if the write faulted
    needed: int  # sectors of global memory, or passes of shared memory
    ideal: int


class Culprit(Struct, frozen=True):
    """One thread's part in a finding."""

    launch: int
    block: int
    thread: int
    verb: Verb
    place: SourcePlace
    access: int | None = None  # None if the trace had stopped before it
    array: int | None = None  # None if the address is near no array
    offset: int = 0


class Offence(Struct, frozen=True):
    kind: str  # that of its finding
    culprits: list[Culprit]  # of a race, the earlier access comes first


class Trace(Struct, frozen=True):
    complete: bool
    arrays: list[TracedArray]
    launches: list[TracedLaunch]
    accesses: list[TracedAccess]  # in the order in which they ran
    offences: list[Offence]
