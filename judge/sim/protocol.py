"""How the simulator is asked to run one call of `solve`, and what it reports.

The worker imports this, so it must stay quick to import.
"""

from typing import Any, Literal

from msgspec import Struct


class SimOptions(Struct, frozen=True):
    checks: Literal["bounds", "all"] = "all"
    budget: int = 1 << 62  # warp-instructions
    count: bool = False  # gather the counters of the cost model
    threads: int = 1
    multiprocessors: int | None = None  # what the GPU reports from now on
    rehearse: bool = False  # count launches and copies, and run none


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


class SimReport(Struct, frozen=True):
    findings: list[SimFinding] = []
    warp_instructions: int = 0
    host_read_bytes: int = 0  # of device memory
    from_host: dict[str, int] = {}  # by output, the bytes that the host supplied
    unawaited: list[int] | None = None  # the call stack of work that nothing waited for
    counters: dict[str, Any] | None = None  # see cost/counters.py
