"""Copying and comparing arrays. Large ones go to C++, which uses several cores and needs no GIL.

NumPy takes the GIL again for each step of each piece, which is slow when many jobs share a process.
"""

import ctypes
import functools
import os
from pathlib import Path

import numpy as np

from judge.problem.patterns import Values
from judge.problem.tolerance import Approx, Comparison, compare, is_inexact, least_bound
from judge.toolchain.native import compiler_libraries, host_compiler, shared_library

LARGE_BYTES = 2 << 20  # the least that is worth a thread
_MOST_THREADS = min(8, len(os.sched_getaffinity(0)))


@functools.cache
def array_loops() -> ctypes.CDLL:
    """The first use on a machine builds it."""
    flags = ["-O3", "-march=native", "-ffp-contract=off"]
    folder = Path(__file__).with_name("array_loops")
    built = shared_library("array_loops", folder, flags, link_flags=["-pthread"])
    for needed in compiler_libraries(host_compiler()):
        ctypes.CDLL(str(needed))
    library = ctypes.CDLL(str(built))
    address, size, number = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_double
    library.copy_bytes.argtypes = library.same_bytes.argtypes = [address, address, size, size]
    library.copy_bytes.restype, library.same_bytes.restype = None, ctypes.c_bool
    library.worst_error.argtypes = [*[address] * 4, *[number] * 3, ctypes.c_bool, size, size]
    library.worst_error.restype = number
    return library


def copy(to: Values, values: Values) -> None:
    if _are_large_and_alike(to, values):
        array_loops().copy_bytes(to.ctypes.data, values.ctypes.data, to.nbytes, _threads(to))
    else:
        to[:] = values


def same_bytes(one: Values, other: Values) -> bool:
    if not _are_large_and_alike(one, other):
        return one.tobytes() == other.tobytes()
    same = array_loops().same_bytes(one.ctypes.data, other.ctypes.data, one.nbytes, _threads(one))
    return bool(same)


def compare_whole(expected: Approx, got: Values) -> Comparison:
    """What `compare` gives. That still decides whatever is not plainly right."""
    worst = _worst_error(expected, got) if got.nbytes >= LARGE_BYTES else np.nan
    return Comparison(np.empty(0, np.int64), worst) if worst <= 1 else compare(expected, got)


def _worst_error(expected: Approx, got: Values) -> float:
    """NaN if the types are not the usual ones."""
    value, absolute, relative = expected.value, expected.absolute, expected.relative
    if not is_inexact(expected):
        return 0 if _are_large_and_alike(value, got) and same_bytes(value, got) else np.nan
    arrays = [
        each if isinstance(each, np.ndarray) else None for each in (value, absolute, relative)
    ]
    usual = all(each is None or _holds(each, value.dtype, got.size) for each in arrays)
    if (
        not usual
        or value.dtype not in (np.float32, np.float64)
        or not _holds(got, np.float32, got.size)
    ):
        return np.nan
    addresses = [None if each is None else each.ctypes.data for each in (got, *arrays)]
    numbers = [0 if isinstance(each, np.ndarray) else each for each in (absolute, relative)]
    rest = least_bound(got.dtype), value.dtype == np.float64, got.size, _threads(got)
    return float(array_loops().worst_error(*addresses, *numbers, *rest))


def _holds(array: Values, dtype: object, count: int) -> bool:
    return bool(array.dtype == dtype and array.size == count and array.flags.c_contiguous)


def _are_large_and_alike(one: Values, other: Values) -> bool:
    return (
        one.nbytes >= LARGE_BYTES and one.flags.c_contiguous and _holds(other, one.dtype, one.size)
    )


def _threads(array: Values) -> int:
    return min(_MOST_THREADS, array.nbytes // LARGE_BYTES)
