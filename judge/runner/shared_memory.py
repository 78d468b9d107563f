"""The memory through which the judge and a worker pass arrays."""

import ctypes
import fcntl
import os

# conda's and uv's Pythons are built on a C library that predates these, so their `os` and `fcntl`
# modules lack them. The C library of the machine has them.
_CLOSE_ON_EXEC, _ALLOW_SEALING = 1, 2
_ADD_SEALS, _SEAL_SHRINK, _SEAL_GROW = 1033, 2, 4


def sealed_file(size: int) -> int:
    """The descriptor of a file in memory. Nobody can change its size, which would crash us."""
    library = ctypes.CDLL(None, use_errno=True)
    descriptor: int = library.memfd_create(b"judge", _CLOSE_ON_EXEC | _ALLOW_SEALING)
    if descriptor < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    try:
        os.ftruncate(descriptor, size)
        fcntl.fcntl(descriptor, _ADD_SEALS, _SEAL_SHRINK | _SEAL_GROW)
    except OSError:
        os.close(descriptor)
        raise
    return descriptor
