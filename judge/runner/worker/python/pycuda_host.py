"""PyCUDA submissions: solve takes GPUArrays, and launches kernels from a SourceModule."""

import ctypes
import functools
import os
import re
import sys
import types
import warnings
from collections.abc import Callable
from typing import Any

import pycuda.compiler
import pycuda.driver
import pycuda.tools

from judge.result import Kind
from judge.result.wording import phrase
from judge.runner.protocol import POISON, Buffer, CallReport, Open
from judge.runner.worker.pycuda_device import PyCudaDevice
from judge.runner.worker.python.host import Host
from judge.runner.worker.python.solution import callers, finding, summary
from judge.sim.protocol import SimFinding

_NVCC_ERROR = re.compile(r"^(?:kernel\.cu\((\d+)\)|.*?): (?:fatal )?error: (.*)", re.M)
# The modules whose kernels are PyCUDA's and not the submission's.
_ARRAY_LIBRARIES = ("pycuda.gpuarray", "pycuda.cumath")
# PyCUDA's exceptions have no codes, so the hint is chosen by their text.
_HINTS = {
    "invalid type on parameter": "scalar",
    "No registered converter": "tuples",
    "did not match C++ signature": "dimensions",
    "cuLaunchKernel failed": "launch",
    "cuFuncSetBlockShape failed": "block",
    "cuModuleGetFunction failed": "function",
}


class PyCudaHost(Host):
    def __init__(self, runtime: ctypes.CDLL, shared: int) -> None:
        device = PyCudaDevice(runtime)
        super().__init__(device, shared)
        self._source = ""  # the last that went to nvcc
        self._modules: list[object] = []
        _share_context(device.context)
        self._watch_compiler()
        self._watch_launches()
        self._watch_allocations()
        self._watch_copies()
        # Imported last, since it keeps the mem_alloc that it finds.
        from pycuda.gpuarray import GPUArray

        self._array_type = GPUArray

    def array(self, address: int, buffer: Buffer) -> Any:
        return self._array_type(buffer.shape, buffer.dtype, gpudata=_JudgeBuffer(address))

    def end(self) -> CallReport:
        self._modules.clear()
        return super().end()

    def describe(self, error: BaseException) -> SimFinding:
        described = super().describe(error)
        if isinstance(error, pycuda.driver.CompileError):
            found = _NVCC_ERROR.search(f"{error.stdout or ''}\n{error.stderr or ''}")
            if not found:
                said = (error.stderr or error.msg).strip()
                return finding(Kind.JUDGE_ERROR, "pycuda_nvcc", None, text=said)
            line = self.solution.line_of(self._source, int(found[1])) if found[1] else None
            return finding(Kind.COMPILER, "python", line or described.line, text=found[2])
        if hint := next((name for sign, name in _HINTS.items() if sign in str(error)), None):
            advice = phrase(f"pycuda_hint.{hint}")
            return finding(
                Kind.EXCEPTION, "raised", described.line, text=summary(error), hint=advice
            )
        return described

    def _watch_compiler(self) -> None:
        """A module is compiled once, but loaded each time, which resets its variables."""
        compile_plain, load = pycuda.compiler.compile_plain, pycuda.driver.module_from_buffer
        compiled: dict[object, bytes] = {}

        def compile_once(source: str, options: list[str], *rest: Any) -> bytes:
            key = source, tuple(options), rest[-1]
            if key not in compiled:
                self._source = source
                compiled[key] = compile_plain(source, options, False, "nvcc", False, rest[-1])
            return compiled[key]

        def load_and_keep(*arguments: Any, **keywords: Any) -> object:
            self._modules.append(load(*arguments, **keywords))  # unloaded once the clock stops
            return self._modules[-1]

        pycuda.compiler.compile_plain = compile_once
        pycuda.driver.module_from_buffer = load_and_keep
        self.allowance.exempt(pycuda.compiler.SourceModule, "__init__")
        self.allowance.exempt(pycuda.compiler, "compile")

    def _watch_launches(self) -> None:
        launch = pycuda.driver.Function._launch_kernel

        def counted(*arguments: Any) -> None:
            if not self.may_launch():
                return
            launch(*arguments)
            modules = () if self.timed else (f.f_globals.get("__name__") for f in callers())
            self.launches += not any(module in _ARRAY_LIBRARIES for module in modules)

        pycuda.driver.Function._launch_kernel = counted

    def _watch_allocations(self) -> None:
        allocate, pool = pycuda.driver.mem_alloc, pycuda.tools.DeviceMemoryPool()

        def watched(size: int) -> Any:
            if size > self.cap:
                raise MemoryError(f"solve may allocate up to {self.cap >> 20:,} MiB on this input")
            allocation = pool.allocate(size) if self.timed else allocate(size)
            if self.poison:
                pycuda.driver.memset_d8(allocation, POISON, size)
                self.device.synchronize()
            return allocation

        pycuda.driver.mem_alloc = watched

    def _watch_copies(self) -> None:
        def counting(copy: Callable[..., None], to_host: bool) -> Callable[..., None]:
            @functools.wraps(copy)
            def counted(dest: Any, src: Any, *rest: Any, **keywords: Any) -> None:
                copy(dest, src, *rest, **keywords)
                if to_host:
                    self.to_host += memoryview(dest).nbytes
                else:
                    self.from_host += memoryview(src).nbytes

            return counted

        for name in ("memcpy_dtoh", "memcpy_dtoh_async", "memcpy_htod", "memcpy_htod_async"):
            setattr(pycuda.driver, name, counting(getattr(pycuda.driver, name), "dtoh" in name))


class _JudgeBuffer(pycuda.driver.PointerHolderBase):
    """One of the judge's buffers. Kernels take it where they take an allocation."""

    def __init__(self, address: int) -> None:
        super().__init__()
        self.gpudata = address

    def get_pointer(self) -> int:
        return self.gpudata

    __int__ = __index__ = get_pointer


def _share_context(context: Any) -> None:
    """However a submission asks for a context, it gets the one that holds its arguments."""

    def make_context(device: Any, flags: int = 0) -> Any:
        another = device.retain_primary_context()
        another.push()
        return another

    pycuda.driver.Device.make_context = make_context
    for name in ("autoinit", "autoprimaryctx"):
        module = sys.modules[f"pycuda.{name}"] = types.ModuleType(f"pycuda.{name}")
        vars(module).update(context=context, device=context.get_device())
        setattr(pycuda, name, module)


def open_host(setup: Open, shared: int) -> Host:
    os.environ["CUDA_MODULE_LOADING"] = "EAGER"  # with the module, not at a timed first launch
    warnings.filterwarnings("ignore", "The CUDA compiler succeeded")
    return PyCudaHost(ctypes.CDLL(setup.runtime), shared)
