"""An NVIDIA GPU, driven through PyCUDA."""

import contextlib
import ctypes
from collections.abc import Iterator
from typing import Any

from judge.runner.worker.device import DeviceError, NoRoomError, RuntimeDevice


class PyCudaDevice:
    """It works in the GPU's primary context, which is also the one that CUDA's runtime uses.

    PyCUDA's exceptions carry no error codes, so `runtime` supplies those.
    """

    def __init__(self, runtime: ctypes.CDLL) -> None:
        try:
            import pycuda.driver
        except ImportError as error:
            raise DeviceError(f"PyCUDA cannot be imported ({error}); reinstall it") from None

        self._driver = pycuda.driver
        self._driver.init()
        self.context = self._driver.Device(0).retain_primary_context()
        self.context.push()
        self._codes = RuntimeDevice(runtime, "cuda")
        self.take_error, self.explain = self._codes.take_error, self._codes.explain
        self.pin = self._codes.pin
        self._allocate = self._driver.mem_alloc  # a submission gets a watched one in its place
        self._allocations: dict[int, Any] = {}

    def allocate(self, size: int) -> int:
        with self._translating():
            allocation = self._allocate(max(size, 1))
        self._allocations[int(allocation)] = allocation
        return int(allocation)

    def free(self, address: int) -> None:
        with self._translating():
            self._allocations.pop(address).free()

    def fill(self, address: int, byte: int, size: int) -> None:
        with self._translating():
            self._driver.memset_d8(address, byte, size)

    def upload(self, address: int, host: int, size: int) -> None:
        with self._translating():
            self._driver.memcpy_htod(address, (ctypes.c_char * size).from_address(host))

    def download(self, host: int, address: int, size: int) -> None:
        with self._translating():
            self._driver.memcpy_dtoh((ctypes.c_char * size).from_address(host), address)

    def copy(self, to: int, source: int, size: int) -> None:
        with self._translating():
            self._driver.memcpy_dtod(to, source, size)

    def synchronize(self) -> int:
        try:
            self._driver.Context.synchronize()
        except self._driver.Error:
            return int(self._codes.synchronize())  # a fault stays with the context
        return 0

    def free_bytes(self) -> int:
        return int(self._driver.mem_get_info()[0])

    @contextlib.contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except self._driver.MemoryError as error:
            raise NoRoomError(str(error)) from None
        except self._driver.Error as error:
            raise DeviceError(str(error)) from None
