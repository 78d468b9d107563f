"""How the simulator is asked to run one call of `solve`, and what it reports.

The worker imports this, so it must stay quick to import.
"""

from typing import Any, Literal

from msgspec import Struct

from judge.sim.trace import Trace, TraceBounds


class SimOptions(Struct, frozen=True):
    # Every block gets the bounds checks. This says which blocks are also checked for races and
    # unwritten values: none, all, or a sample from each launch.
    checks: Literal["bounds", "all", "sampled"] = "all"
    budget: int = 1 << 62  # warp-instructions
    count: bool = False  # gather the counters of the cost model
    threads: int = 1
    multiprocessors: int | None = None  # what the GPU reports from now on
    rehearse: bool = False  # count launches and copies, and only try each kernel's first block
    seed: int = 0  # chooses the sample of blocks
    # A launch that would take the call past this many warp-instructions runs only its sample.
    sample_after: int | None = None
    trace: TraceBounds | None = None  # record the memory accesses


class SimFinding(Struct, frozen=True):
    kind: str
    severity: str
    variant: str
    parameters: dict[str, Any] = {}
    file: str | None = None
    line: int | None = None
    other_file: str | None = None
    other_line: int | None = None
    host_calls: list[int] = []  # the call stack, if a runtime call caused it and not a kernel


class HostWaits(Struct, frozen=True):
    """How often the host waited for unfinished work at one place."""

    host_calls: list[int]  # the call stack
    count: int


class SimReport(Struct, frozen=True):
    findings: list[SimFinding] = []
    warp_instructions: int = 0
    host_read_bytes: int = 0  # of device memory
    from_host: dict[str, int] = {}  # by output, the bytes that the host supplied
    unawaited: list[int] | None = None  # the call stack of work that nothing waited for
    counters: dict[str, Any] | None = None  # see cost/counters.py
    host_waits: list[HostWaits] = []  # only with the counters
    skipped_blocks: int = 0  # what they could have written is unknown
    # Some of that is in __device__ variables or in memory that `solve` keeps, and would stay
    # unknown in later calls.
    keeps_unknown: bool = False
    unfinished_block: int = 0  # the most instructions after which a block was stopped as too long
    # By output, the byte ranges [start, end) whose values are certain. An input is listed only if
    # some of its bytes are unknown. None if nothing was skipped.
    known: dict[str, list[tuple[int, int]]] | None = None
    # If so, no byte is known, `findings` holds only the earlier ones, and a later failure of host
    # code says nothing about the solution.
    host_saw_unknown: bool = False
    # Of the TECHNIQUES in problem/model.py, those that really ran.
    techniques: list[str] = []
    trace: Trace | None = None
