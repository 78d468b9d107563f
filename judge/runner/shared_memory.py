"""The memory through which the judge and a worker pass arrays."""

import ctypes
import fcntl
import mmap
import os
import weakref

# conda's and uv's Pythons are built on a C library that predates these, so their `os`, `fcntl` and
# `mmap` modules lack them. The C library of the machine has them.
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _SEAL_SEAL, _SEAL_SHRINK, _SEAL_GROW = 1033, 1, 2, 4
_POPULATE_WRITE = 23

_C_LIBRARY = ctypes.CDLL(None, use_errno=True)


class SharedMemory:
    """A file in memory. Nobody can change its size, which would crash us.

    Pages cost nothing until they are touched.
    """

    def __init__(self, size: int) -> None:
        self.descriptor: int = _C_LIBRARY.memfd_create(b"judge", _CLOSE_ON_EXEC | _ALLOW_SEALING)
        if self.descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        weakref.finalize(self, os.close, self.descriptor).atexit = False
        os.ftruncate(self.descriptor, size)
        fcntl.fcntl(self.descriptor, _ADD_SEALS, _SEAL_SEAL | _SEAL_SHRINK | _SEAL_GROW)
        self.bytes = mmap.mmap(self.descriptor, size)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(self.bytes))
        self._touched = 0

    def touch(self, size: int) -> None:
        """Get the pages of the first `size` bytes now."""
        if (size := min(size, len(self.bytes))) > self._touched:
            map_pages(self._address + self._touched, size - self._touched)
            self._touched = size


def map_pages(address: int, size: int) -> None:
    """One call is much quicker than a fault for each page. Linux before 5.14 ignores this."""
    before = address % mmap.PAGESIZE
    span = ctypes.c_void_p(address - before), ctypes.c_size_t(size + before)
    _C_LIBRARY.madvise(*span, _POPULATE_WRITE)
