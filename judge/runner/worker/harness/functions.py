"""What each watched runtime function does. Names have no prefix, and numbers index its words."""

import ctypes
from dataclasses import dataclass

from judge.runner.worker.harness.api_trace import Words

# What a function hands out through its first argument, and the function that takes it back.
ACQUIRES = {
    **dict.fromkeys(("Malloc", "MallocAsync", "MallocPitch"), ("device", "Free")),
    "MallocManaged": ("managed", "Free"),
    **dict.fromkeys(("MallocHost", "HostAlloc"), ("pinned", "FreeHost")),
    "HostRegister": ("pinned", "HostUnregister"),
    **dict.fromkeys(
        ("StreamCreate", "StreamCreateWithFlags", "StreamCreateWithPriority"),
        ("stream", "StreamDestroy"),
    ),
    **dict.fromkeys(("EventCreate", "EventCreateWithFlags"), ("event", "EventDestroy")),
    **dict.fromkeys(
        ("GraphInstantiate", "GraphInstantiateWithFlags"), ("graph", "GraphExecDestroy")
    ),
}
RELEASES = frozenset({"FreeAsync", *(release for _, release in ACQUIRES.values())})
MEMORY = ("device", "managed", "pinned")

# These wait for the whole device. Freeing does so because queued work may use the memory.
DRAINS = frozenset({"DeviceSynchronize", "DeviceReset", "Free", "FreeHost", "HostUnregister"})
STREAM_WAITS = frozenset({"StreamSynchronize", "StreamQuery"})
EVENT_WAITS = frozenset({"EventSynchronize", "EventQuery"})
SYNCHRONIZES = frozenset({"DeviceSynchronize", "StreamSynchronize", "EventSynchronize"})


@dataclass(frozen=True)
class Work:
    """A function that puts work in a stream."""

    kind: str  # kernel, graph, callback, copy or fill
    stream: int | None = None  # None for the default stream
    size: tuple[int, ...] = ()  # their product is the bytes moved
    to: int | None = None  # None for a __device__ variable
    source: int | None = None


WORK = {
    "LaunchKernel": Work("kernel", 7),
    "LaunchCooperativeKernel": Work("kernel", 7),
    "LaunchKernelExC": Work("kernel"),
    "GraphLaunch": Work("graph", 1),
    "LaunchHostFunc": Work("callback", 0),
    "StreamAddCallback": Work("callback", 0),
    "Memcpy": Work("copy", None, (2,), 0, 1),
    "MemcpyAsync": Work("copy", 4, (2,), 0, 1),
    "Memcpy2D": Work("copy", None, (4, 5), 0, 2),
    "Memcpy2DAsync": Work("copy", 7, (4, 5), 0, 2),
    "MemcpyToSymbol": Work("copy", None, (2,), None, 1),
    "MemcpyToSymbolAsync": Work("copy", 5, (2,), None, 1),
    "MemcpyFromSymbol": Work("copy", None, (2,), 0, None),
    "MemcpyFromSymbolAsync": Work("copy", 5, (2,), 0, None),
    "Memset": Work("fill", None, (2,), 0),
    "MemsetAsync": Work("fill", 3, (2,), 0),
}
_CONFIGURED_STREAM = 32  # its offset in cudaLaunchConfig_t


def word_at(address: int) -> int:
    return ctypes.c_uint64.from_address(address).value


def stream_of(name: str, words: Words) -> int:
    if name == "LaunchKernelExC":
        return word_at(words[0] + _CONFIGURED_STREAM)
    index = WORK[name].stream
    return 0 if index is None else words[index]


def acquired(name: str, words: Words) -> tuple[int, int]:
    """The handle that a successful call gave, and its bytes if it is memory."""
    if name == "HostRegister":
        return words[0], words[1]
    if name == "MallocPitch":
        return word_at(words[0]), word_at(words[1]) * words[3]
    return word_at(words[0]), words[1] if ACQUIRES[name][0] in MEMORY else 0
