"""Triton on an NVIDIA GPU."""

import contextlib
import ctypes
import functools
import types
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import torch
import triton
from triton.compiler.compiler import CompiledKernel
from triton.runtime.autotuner import Autotuner
from triton.runtime.cache import triton_key
from triton.runtime.jit import JITFunction

from judge.result import Kind
from judge.runner.protocol import Call, Open
from judge.runner.worker.device import DeviceError, RuntimeDevice
from judge.runner.worker.python.host import Host
from judge.runner.worker.python.solution import finding
from judge.runner.worker.python.tf32 import tf32_remarks
from judge.runner.worker.python.triton_compiling import (
    HugeBlockError,
    Variants,
    compile_in_background,
    compile_into,
    refuse_huge_blocks,
)
from judge.runner.worker.python.triton_host import TritonHost
from judge.sim.protocol import SimFinding

_AUTOTUNER_BYTES = 512 << 20  # it clears the cache with a buffer of its own


class TritonGpu(TritonHost):
    def __init__(self, runtime: ctypes.CDLL, shared: int) -> None:
        with ThreadPoolExecutor() as threads:  # these wait for files, a C compiler and the driver
            threads.submit(triton_key)
            driver = threads.submit(lambda: triton.runtime.driver.active.utils)
            torch.empty(1, device="cuda")
            driver.result()
        self._memory = torch.cuda.get_device_properties(0).total_memory
        self._capped_at = 0
        super().__init__(RuntimeDevice(runtime, "cuda"), shared)
        self._variants, self._only_compiles, self._has_timed_sizes = Variants(), False, False
        self.allowance.exempt(JITFunction, "create_binder")
        self.allowance.exempt(JITFunction, "_do_compile")
        self._watch_launches()
        refuse_huge_blocks()

    def bytes_at(self, address: int, size: int) -> Any:
        if not size:
            return torch.empty(0, dtype=torch.uint8, device="cuda")
        interface = {"shape": (size,), "typestr": "|u1", "data": (address, False), "version": 2}
        lent = types.SimpleNamespace(__cuda_array_interface__=interface)
        return torch.as_tensor(lent, device="cuda")

    def begin(self, *, poison: bool, pool: bool, cap: int) -> None:
        super().begin(poison=poison, pool=pool, cap=cap)
        if cap != self._capped_at:
            self._capped_at = cap
            # Twice the cap, since the watch on torch's operators keeps copies.
            fraction = (2 * cap + _AUTOTUNER_BYTES) / self._memory
            torch.cuda.set_per_process_memory_fraction(min(fraction, 1.0))

    @contextlib.contextmanager
    def checking(self, request: Call, arrays: dict[str, Any]) -> Iterator[None]:
        if request.compile_only and not self._only_compiles:
            self._only_compiles = True
            compile_in_background()
            self._compile_all_that_are_tuned()
        self._has_timed_sizes = request.has_timed_sizes
        self._variants.shared = not request.has_timed_sizes
        try:
            with super().checking(request, arrays):
                yield
        finally:
            self._variants.shared = False

    def describe(self, error: BaseException) -> SimFinding:
        described = super().describe(error)
        if not isinstance(error, HugeBlockError):
            return described
        size, most = error.required, error.limit
        return finding(Kind.COMPILER, "triton_block", described.line, size=size, most=most)

    def _compile_all_that_are_tuned(self) -> None:
        run = Autotuner.run

        def run_all(tuner: Any, *arguments: Any, **keywords: Any) -> Any:
            if not self._has_timed_sizes:
                return run(tuner, *arguments, **keywords)
            del keywords["warmup"]
            return tuner.warmup(*arguments, **keywords)

        Autotuner.run = run_all

    def _remark_on(self, compiled: Any) -> None:
        if not self.timed and not self.remarks and isinstance(compiled, CompiledKernel):
            self.remarks = tf32_remarks(compiled.asm, self.solution.path)

    def _watch_launches(self) -> None:
        run, with_grid = JITFunction.run, CompiledKernel.__getitem__
        load = CompiledKernel._init_handles

        def watched_run(kernel: Any, *arguments: Any, **keywords: Any) -> Any:
            keywords["warmup"] |= self._only_compiles
            start = functools.partial(run, kernel, *arguments, **keywords)
            if self._variants.shared:
                start = functools.partial(self._variants.run, kernel, start)
            if keywords["warmup"]:
                return start()
            compiled = self.launch(start, (arguments, keywords))
            self._remark_on(compiled)
            return compiled

        def watched_grid(kernel: Any, grid: Any) -> Any:
            start = with_grid(kernel, grid)
            return lambda *given, **named: self.launch(lambda: start(*given, **named), given)

        def exempt_load(kernel: Any) -> None:
            if kernel.module is None:
                with self.allowance.paused():
                    load(kernel)

        JITFunction.run = watched_run
        CompiledKernel.__getitem__, CompiledKernel._init_handles = watched_grid, exempt_load


def open_host(setup: Open, shared: int) -> Host:
    if not torch.cuda.is_available():
        raise DeviceError(
            f"torch {torch.__version__} cannot use this GPU; install a build of torch for the "
            "driver's version of CUDA, or use --device sim"
        )
    if setup.kernel_folder:
        compile_into(setup.kernel_folder)
    return TritonGpu(ctypes.CDLL(setup.runtime), shared)
