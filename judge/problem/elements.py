"""Element types on the host. NumPy has no bfloat16, so such an array is held as float32 values
that bfloat16 represents exactly. It has its 16 bits only on the way to a device and back.
"""

from typing import Any

import numpy as np

from judge.problem.patterns import Values
from judge.problem.signature import BFLOAT16


def host_type(dtype: str) -> np.dtype[Any]:
    return np.dtype("float32" if dtype == BFLOAT16 else dtype)


def device_type(dtype: str) -> np.dtype[Any]:
    """One that has the element's size."""
    return np.dtype("uint16" if dtype == BFLOAT16 else dtype)


def cast(values: Any, dtype: str) -> Values:
    """A contiguous array of the values as `dtype` holds them. It may be `values` itself."""
    held: Values = np.asarray(values, host_type(dtype), order="C")
    if dtype != BFLOAT16:
        return held
    bits = held.view(np.uint32)
    nearest_even = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
    return np.where(np.isnan(held), held, nearest_even.view(np.float32))


def packed(values: Values, dtype: str) -> Values:
    """What a device is given for the result of `cast`."""
    return (values.view(np.uint32) >> 16).astype(np.uint16) if dtype == BFLOAT16 else values


def unpacked(stored: Values, dtype: str) -> Values:
    """The reverse of `packed`. An element of all ones stays so, since that marks it unwritten."""
    if dtype != BFLOAT16:
        return stored
    bits = stored.astype(np.uint32) << 16
    bits[stored == 0xFFFF] = 0xFFFFFFFF
    return bits.view(np.float32)
