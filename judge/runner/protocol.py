"""The messages between the judge and a worker: one JSON object on each line.

The judge checks the type of every reply, because a submission can write to the worker's socket.
Arrays do not travel in messages. They lie in shared memory, after a header.
"""

import json
import os
import struct
from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge.sim.protocol import SimFinding, SimOptions, SimReport

HEADER_BYTES = 4096
# The header starts with two numbers. The first is the seconds spent on work that is not charged to
# the submission: simulating, or compiling for Python. The second is when the current stretch of
# such work began, or zero.
ENGINE_CLOCK = struct.Struct("dd")

COMPILERS = min(12, max(1, len(os.sched_getaffinity(0)) - 2))  # that a `compile_only` call may use

POISON = 0xFF
# An input's guards are NaN, so a stray read shows. An output's differ, so a stray copy shows.
GUARD_BYTES = {"in": POISON, "out": 0xA5, "inout": 0xA5}


class _Message(Struct, frozen=True, tag=True):
    """A whole message. Its JSON names its class under "type"."""


class Buffer(Struct, frozen=True):
    """One of the problem's arrays, and its place in the shared memory."""

    name: str
    role: str  # in, out or inout
    dtype: str
    memory: str  # device, host or pinned
    starts: Literal["given", "zero", "poisoned"]
    shape: tuple[int, ...]
    item_size: int
    offset: int
    bytes: int
    given_bytes: int  # of input values; when timing, there are more than `bytes`
    guard: int  # bytes on each side
    gpu: int = 0


class Argument(Struct, frozen=True):
    name: str
    dtype: str
    is_array: bool
    value: float | int  # unless it is an array


class Invocation(Struct, frozen=True):
    buffers: list[Buffer]
    arguments: list[Argument]  # empty if only a harness can supply them
    memory_cap: int


class Harness(Struct, frozen=True):
    path: str
    text: str
    values: dict[str, float | int]  # the sizes and scalars
    parameters: dict[str, str | None]  # of solve, each with its dtype if it is a number
    returns: str | None
    muted: bool  # whether kernel launches are dropped


class Prepare(_Message, frozen=True):
    """Enter the sandbox and import. This comes first, and does not touch the device."""

    python_host: str = ""  # for a Python submission, a module of worker/python
    packages: list[str] = []  # folders to import from


class Open(_Message, frozen=True):
    """Open the device. The paths are those of shared libraries."""

    driver: Literal["simulator", "runtime", "pycuda"] = "runtime"
    prefix: str = "cuda"  # of the runtime's function names
    runtime: str = ""
    interposer: str = ""
    api_trace: str = ""
    preloaded: list[str] = []  # the host compiler's own libraries
    simulated_gpu: dict[str, int | str] = {}
    gpus: int = 1
    python_host: str = ""  # these two are as in Prepare
    packages: list[str] = []
    kernel_folder: str = ""  # where Triton keeps what it compiles


class Pin(_Message, frozen=True):
    """Page-lock the shared memory, if the machine allows that, so that copies are quick."""

    bytes: int


class Load(_Message, frozen=True):
    library: str
    image: str | None
    flat: bool = False


class Call(_Message, frozen=True):
    """Call solve once, with checks. A GPU ignores `simulate` and `most_calls`."""

    invocation: Invocation
    simulate: SimOptions
    most_calls: int | None = None  # launches, copies and fills, after which the worker ends
    harness: Harness | None = None
    has_timed_sizes: bool = False
    compile_only: bool = False  # start compiling the Triton kernels that it launches, and run none


class Stage(_Message, frozen=True):
    """Put the inputs of the timed calls on the GPU."""

    invocation: Invocation
    flush_bytes: int


class Time(_Message, frozen=True):
    shifts: dict[str, int]  # for each input, the byte at which this call's values start
    place: int = 0  # chooses the addresses of small outputs


class Sample(_Message, frozen=True):
    """Download parts of an output of the last timed call, one after another behind the header."""

    output: str
    starts: list[int]
    bytes: int  # of each part


class Probe(_Message, frozen=True):
    """Time a trivial operation after a pause. It takes long if another program uses the GPU."""

    pause: float


Request = Prepare | Open | Pin | Load | Call | Stage | Time | Sample | Probe


class FailedCall(Struct, frozen=True):
    """A runtime call that returned an error."""

    code: int
    function: str = ""
    error: str = ""  # the runtime's name and text for the code
    frames: list[int] = []
    grid: tuple[int, int, int] | None = None  # these three are set for a launch
    block: tuple[int, int, int] = (1, 1, 1)
    shared: int = 0
    bytes: int | None = None  # these two are set for an allocation
    cap: int = 0
    buffer: str | None = None  # an argument that solve tried to free


class Fault(Struct, frozen=True):
    """A kernel's fault, as the runtime reports it."""

    code: int
    error: str


class Objection(Struct, frozen=True):
    """A harness's reason to reject the call."""

    verdict: Literal["wrong_answer", "memory_error", "race", "runtime_error", "rule_violation"]
    variant: str
    parameters: dict[str, Any]
    frames: list[int] = []


class InjectedFailure(Struct, frozen=True):
    """A runtime call that a harness made fail."""

    called: str
    error: str


class PythonReport(Struct, frozen=True):
    raised: SimFinding | None = None  # the exception that solve let out
    library_answer: SimFinding | None = None  # the call of torch that made the answer
    remarks: list[SimFinding] = []  # likely causes, if the answer is wrong


class CallReport(_Message, frozen=True):
    launches: int = 0
    most_warps: int = 0  # in one launch
    calls: int = 0  # launches, copies and fills
    late_calls: int = 0  # made after solve had returned
    to_host: int = 0  # bytes copied
    from_host: int = 0
    kept_bytes: int = 0  # allocated and not freed
    failures: list[FailedCall] = []
    fault: Fault | None = None
    simulated: SimReport | None = None
    objection: Objection | None = None
    injected: InjectedFailure | None = None
    python: PythonReport | None = None
    nanoseconds: int = 0  # of a timed call


class Opened(_Message, frozen=True):
    free_bytes: int


class Done(_Message, frozen=True):
    pass


class Probed(_Message, frozen=True):
    nanoseconds: int


class MissingSymbol(_Message, frozen=True):
    symbol: str


class NoRoom(_Message, frozen=True):
    reason: str


class Trouble(_Message, frozen=True):
    """The worker's own code failed."""

    reason: str


Ending = Literal["exit", "signal", "time", "calls", "memory", "tasks", "disk", "output", "garbled"]


class Died(_Message, frozen=True):
    """How a worker ended. The crash handler sends it, or the judge works it out."""

    how: Ending
    number: float | int = 0  # the exit status, the signal, or the limit that was passed
    on_device: bool = False  # whether the address that faulted is in device memory
    buffer: str = ""  # the argument that holds that address
    in_runtime: bool = False  # whether the fault was inside the runtime's library
    frames: list[int] = []


Reply = CallReport | Opened | Done | Probed | MissingSymbol | NoRoom | Trouble | Died


# The standard library writes the text, because msgspec would write NaN as null.
def encode(message: Struct) -> bytes:
    return json.dumps(msgspec.to_builtins(message)).encode() + b"\n"


def decode_request(line: bytes) -> Request:
    request: Request = msgspec.convert(json.loads(line), Request)
    return request


def decode_reply(line: bytes | bytearray) -> Reply:
    """Raises ValueError or RecursionError if the line is not a reply."""
    reply: Reply = msgspec.convert(json.loads(line), Reply)
    return reply
