"""What the worker needs from a device, and the one implementation that serves every C runtime."""

import ctypes
from collections.abc import Callable
from typing import Protocol

_TO_DEVICE, _TO_HOST, _ON_DEVICE = 1, 2, 3
_NO_MEMORY = 2


class DeviceError(Exception):
    """One of the judge's own calls failed."""


class NoRoomError(DeviceError):
    """The GPU has too little free memory."""


class Device(Protocol):
    """Addresses, on the host as on the device, are plain integers."""

    def allocate(self, size: int) -> int: ...
    def free(self, address: int) -> None: ...
    def fill(self, address: int, byte: int, size: int) -> None: ...
    def upload(self, address: int, host: int, size: int) -> None: ...
    def download(self, host: int, address: int, size: int) -> None: ...
    def copy(self, to: int, source: int, size: int) -> None: ...

    def pin(self, host: int, size: int) -> None:
        """Page-lock the host's memory if that is possible."""

    @property
    def synchronize(self) -> Callable[[], int]:
        """It waits for every stream, and returns the runtime's code for a fault, or 0."""

    def take_error(self) -> int:
        """The code of the last call that failed, which this clears."""

    def explain(self, code: int) -> str: ...

    def free_bytes(self) -> int: ...


def explain_error(library: ctypes.CDLL, prefix: str, code: int) -> str:
    name, text = (getattr(library, f"{prefix}GetError{part}") for part in ("Name", "String"))
    name.restype = text.restype = ctypes.c_char_p
    return f"{name(code).decode()} ({text(code).decode()})"


class RuntimeDevice:
    """CUDA's runtime, MUSA's and the simulator: the same C API up to a prefix."""

    def __init__(self, library: ctypes.CDLL, prefix: str, gpus: int = 1) -> None:
        self._library, self._prefix, self._gpus = library, prefix, gpus
        self._wait = self._function("DeviceSynchronize")
        self.synchronize: Callable[[], int] = self._wait if gpus == 1 else self._wait_for_all
        self.take_error = self._function("GetLastError")
        # This starts the context, and keeps the runtime's block for small buffers mapped.
        self.allocate(256)

    def select(self, gpu: int) -> None:
        """Make it the current GPU."""
        self._call("SetDevice", gpu)

    def _wait_for_all(self) -> int:
        """It leaves the first GPU current."""
        choose = self._function("SetDevice")
        codes = [choose(gpu) or self._wait() for gpu in reversed(range(self._gpus))]
        return next(filter(None, codes), 0)

    def allocate(self, size: int) -> int:
        address = ctypes.c_void_p()
        self._call("Malloc", ctypes.byref(address), ctypes.c_size_t(max(size, 1)))
        return address.value or 0

    def free(self, address: int) -> None:
        self._call("Free", ctypes.c_void_p(address))

    def fill(self, address: int, byte: int, size: int) -> None:
        self._call("Memset", ctypes.c_void_p(address), byte, ctypes.c_size_t(size))

    def upload(self, address: int, host: int, size: int) -> None:
        self._copy(address, host, size, _TO_DEVICE)

    def download(self, host: int, address: int, size: int) -> None:
        self._copy(host, address, size, _TO_HOST)

    def copy(self, to: int, source: int, size: int) -> None:
        self._copy(to, source, size, _ON_DEVICE)

    def pin(self, host: int, size: int) -> None:
        if self._function("HostRegister")(ctypes.c_void_p(host), ctypes.c_size_t(size), 0):
            self.take_error()

    def explain(self, code: int) -> str:
        return explain_error(self._library, self._prefix, code)

    def free_bytes(self) -> int:
        free, total = ctypes.c_size_t(), ctypes.c_size_t()
        self._call("MemGetInfo", ctypes.byref(free), ctypes.byref(total))
        return free.value

    def _copy(self, to: int, source: int, size: int, kind: int) -> None:
        pointers = ctypes.c_void_p(to), ctypes.c_void_p(source)
        self._call("Memcpy", *pointers, ctypes.c_size_t(size), kind)

    def _function(self, name: str) -> "ctypes._NamedFuncPointer":
        return getattr(self._library, self._prefix + name)  # type: ignore[no-any-return]

    def _call(self, name: str, *arguments: object) -> None:
        if code := self._function(name)(*arguments):
            self.take_error()
            failure = NoRoomError if code == _NO_MEMORY else DeviceError
            raise failure(f"{self._prefix}{name} failed with {self.explain(code)}")
