"""The device of Triton's interpreter: the worker's own memory, and a torch that calls it CUDA."""

import ctypes
import types
from typing import Any

import torch
import triton
from torch.overrides import TorchFunctionMode

from judge.runner.worker.host_memory import HostMemory

# Unused on each side of a buffer, so that a stray access lands in no other.
_MARGIN = 1 << 20


class HostDevice(HostMemory):
    def allocate(self, size: int) -> int:
        return super().allocate(size + 2 * _MARGIN) + _MARGIN

    def free(self, address: int) -> None:
        del self._maps[address - _MARGIN]  # unmapped once no tensor refers to it

    def tensor(self, address: int, size: int) -> Any:
        if not size:
            return torch.empty(0, dtype=torch.uint8)
        pages = self._maps[address - _MARGIN]
        return torch.frombuffer(pages, dtype=torch.uint8, count=size, offset=_MARGIN)

    def copy(self, to: int, source: int, size: int) -> None:
        ctypes.memmove(to, source, size)

    def pin(self, host: int, size: int) -> None:
        pass

    def synchronize(self) -> int:
        return 0

    def take_error(self) -> int:
        return 0

    def explain(self, code: int) -> str:
        return f"error {code}"

    def free_bytes(self) -> int:
        return 4 << 30


class _CudaIsHere(TorchFunctionMode):
    def __torch_function__(
        self, function: Any, types: Any, arguments: Any = (), keywords: Any = None
    ) -> Any:
        if function is torch.Tensor.cuda:
            return arguments[0]
        if getattr(function, "__self__", None) is torch.Tensor.is_cuda:
            return True
        keywords = dict(keywords or {})
        if keywords.get("device") is not None and function is not torch.device:
            keywords["device"] = "cpu"
        if function is torch.Tensor.to:
            arguments = ["cpu" if isinstance(a, str | torch.device) else a for a in arguments]
        return function(*arguments, **keywords)


def stand_in_for_cuda() -> None:
    """Let code that was written for a GPU allocate, assert and synchronise as it is."""
    _CudaIsHere().__enter__()
    torch.cuda.synchronize = lambda device=None: None
    torch.cuda.is_available = lambda: True
    driver = types.SimpleNamespace(get_active_torch_device=lambda: torch.device("cpu"))
    triton.runtime.driver.set_active(driver)
