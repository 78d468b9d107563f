"""Watching torch's operators during a call, to tell whether they made the answer.

torch may allocate, rearrange, and finish what a kernel began. It may not compute the answer from
most of the data without a kernel.
"""

from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from judge.result import Kind
from judge.runner.protocol import POISON, Call
from judge.runner.worker.python.solution import finding
from judge.sim.protocol import SimFinding

_BULK = 1024  # elements
_MOST_SUSPECTS = 8
_UNWRITTEN = ("empty", "empty_like", "empty_strided", "new_empty", "new_empty_strided")


class Operators(TorchDispatchMode):
    def __init__(
        self, request: Call, arrays: dict[str, Any], line: Callable[[], int | None]
    ) -> None:
        super().__init__()
        self.in_launch = False
        self._line = line
        roles = {buffer.name: buffer.role for buffer in request.invocation.buffers}
        self._outputs = [arrays[name] for name, role in roles.items() if role != "in"]
        self._inputs = [arrays[name] for name, role in roles.items() if role == "in"]
        self._before = [arrays[name].clone() for name, role in roles.items() if role == "inout"]
        self._read_only = {_storage(tensor) for tensor in self._inputs}
        self._by_kernel: set[int] = set()  # storages whose values a kernel had a part in
        self._by_torch: set[int] = set()  # storages that torch alone made from bulk data
        self._suspects: list[tuple[Any, SimFinding]] = []

    @classmethod
    def _should_skip_dynamo(cls) -> bool:
        return False  # otherwise torch makes an import that takes seconds

    def launched(self, arguments: object) -> None:
        for tensor in _tensors(arguments):
            if (storage := _storage(tensor)) not in self._read_only:
                self._by_kernel.add(storage)

    def __torch_dispatch__(
        self, operator: Any, types: Any, arguments: Any = (), keywords: Any = None
    ) -> Any:
        result = operator(*arguments, **(keywords or {}))
        if self.in_launch or operator.is_view:
            return result
        name = operator.overloadpacket.__name__
        read = list(_read_by(name, arguments, keywords or {}))
        by_kernel = any(_storage(tensor) in self._by_kernel for tensor in read)
        bulk = any(t.numel() >= _BULK or _storage(t) in self._by_torch for t in read)
        for tensor in _tensors(result):
            if name in _UNWRITTEN:
                _bytes_of_storage(tensor).fill_(POISON)
            storage = _storage(tensor)
            if tensor.numel() * tensor.element_size() == tensor.untyped_storage().nbytes():
                self._by_kernel.discard(storage)
                self._by_torch.discard(storage)
            if by_kernel:
                self._by_kernel.add(storage)
            elif bulk:
                self._by_torch.add(storage)
                if any(tensor.numel() == output.numel() for output in self._outputs):
                    found = finding(Kind.LIBRARY, "torch", self._line(), operator=name)
                    self._suspects.append((tensor.clone(), found))
                    del self._suspects[:-_MOST_SUSPECTS]
        return result

    def answering(self) -> SimFinding | None:
        """The operator whose result an output now holds, unless that could be chance."""
        for result, operator in self._suspects:
            flat = result.reshape(-1)
            constant = flat.numel() > 1 and bool((flat == flat[0]).all())
            given = any(_same(flat, tensor) for tensor in (*self._inputs, *self._before))
            if not constant and not given and any(_same(flat, out) for out in self._outputs):
                return operator
        return None


def _read_by(name: str, arguments: Any, keywords: dict[str, Any]) -> Iterator[Any]:
    """The tensors whose values matter to an operator."""
    if not (name.endswith("_like") or name.startswith("new_")):
        overwrites = name in ("copy_", "fill_", "zero_")
        yield from _tensors([arguments[overwrites:], {**keywords, "out": None}])


def _tensors(nested: object) -> list[Any]:
    leaves = tree_leaves(nested)
    return [t for t in leaves if isinstance(t, torch.Tensor) and t.layout == torch.strided]


def _storage(tensor: Any) -> int:
    return int(tensor.untyped_storage().data_ptr())


def _bytes_of_storage(tensor: Any) -> Any:
    return tensor.new_empty(0, dtype=torch.uint8).set_(tensor.untyped_storage())


def _same(flat: Any, other: Any) -> bool:
    if flat.numel() != other.numel():
        return False
    return bool(torch.equal(flat.to(other.device, other.dtype), other.reshape(-1)))
