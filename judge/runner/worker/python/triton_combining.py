"""Reductions and scans in Triton's interpreter, on whole blocks.

By itself it calls a combine function once for each element, which takes seconds for one block.
Here the function gets many pairs in each call, in a tree, as on a GPU. A function that branches on
a value cannot take many pairs, and is left to the interpreter.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from triton.runtime import interpreter

Arrays = list[Any]
Combine = Callable[[Arrays, Arrays], Arrays]

_BITWISE = {"_xor_combine": np.bitwise_xor, "_or_combine": np.bitwise_or}  # tl.sort uses these


def combine_whole_blocks() -> None:
    reductions, scans = interpreter.ReduceOps, interpreter.ScanOps
    reduce_singly, scan_singly = reductions.generic_reduce, scans.generic_scan
    patch_tensor = interpreter._patch_lang_tensor
    combining = False

    def patch_truth(tensor: Any, scope: Any) -> None:
        """The interpreter takes every block for true. NumPy refuses, which shows the branch."""
        patch_tensor(tensor, scope)
        truth = tensor.__bool__
        scope.set_attr(
            tensor, "__bool__", lambda value: bool(value.handle.data) if combining else truth(value)
        )

    def at_once(whole: Callable[[Any, Any], Any], singly: Callable[[Any, Any], Any]) -> Any:
        def apply(operation: Any, tensors: Any) -> Any:
            nonlocal combining
            combining = True
            try:
                return whole(operation, tensors)
            except Exception:  # if it is a mistake in the function, the slow way raises it again
                return singly(operation, tensors)
            finally:
                combining = False

        return apply

    interpreter._patch_lang_tensor = patch_truth
    reductions.generic_reduce = at_once(_reduce, reduce_singly)
    scans.generic_scan = at_once(_scan, scan_singly)


def _reduce(reduction: Any, tensors: Any) -> list[Any]:
    axis, function = reduction.axis, reduction.combine_fn.fn
    arrays = [tensor.handle.data for tensor in tensors]
    if function.__module__ == "triton.language.standard" and function.__name__ in _BITWISE:
        arrays = [_BITWISE[function.__name__].reduce(arrays[0], axis, keepdims=True)]
    else:
        combine, single = _combiner(reduction, tensors), (1,) * arrays[0].ndim
        rows = [a.ravel() if axis is None else np.moveaxis(a, axis, 0) for a in arrays]
        while len(rows[0]) > 1:  # every side of a block is a power of two
            rows = combine([row[::2] for row in rows], [row[1::2] for row in rows])
        arrays = [r.reshape(single) if axis is None else np.moveaxis(r, 0, axis) for r in rows]
    return _tensors(
        reduction, arrays if reduction.keep_dims else [a.squeeze(axis) for a in arrays], tensors
    )


def _scan(scan: Any, tensors: Any) -> list[Any]:
    combine, distance = _combiner(scan, tensors), 1
    rows = [np.moveaxis(tensor.handle.data, scan.axis, 0).copy() for tensor in tensors]
    while distance < len(rows[0]):
        combined = combine([np.roll(row, distance, 0) for row in rows], rows)
        for row, new in zip(rows, combined, strict=True):
            row[distance:] = new[distance:]
        distance *= 2
    return _tensors(scan, [np.moveaxis(row, 0, scan.axis) for row in rows], tensors)


def _combiner(operation: Any, tensors: Any) -> Combine:
    def combine(left: Arrays, right: Arrays) -> Arrays:
        pairs = *_tensors(operation, left, tensors), *_tensors(operation, right, tensors)
        returned = operation.combine_fn.fn(*pairs)
        values = returned if isinstance(returned, tuple) else (returned,)
        return [
            np.broadcast_to(value.handle.data, like.shape).astype(like.dtype)
            for value, like in zip(values, left, strict=True)
        ]

    return combine


def _tensors(operation: Any, arrays: Arrays, like: Any) -> list[Any]:
    return [
        operation.to_tensor(np.asarray(array, order="C"), tensor.dtype)
        for array, tensor in zip(arrays, like, strict=True)
    ]
