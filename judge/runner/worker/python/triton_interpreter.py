"""Triton without a GPU: its own interpreter, with checks added and its work counted."""

import contextlib
import dataclasses
import functools
import re
import traceback
import types
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from triton.compiler.errors import CompileTimeAssertionFailure
from triton.runtime import interpreter
from triton.runtime.errors import InterpreterError

from judge.result import Kind, Severity
from judge.result.wording import Phrase, phrase
from judge.runner.protocol import Buffer, Call, Open
from judge.runner.worker.python.accesses import Accesses, Region
from judge.runner.worker.python.host import Host
from judge.runner.worker.python.host_device import HostDevice, stand_in_for_cuda
from judge.runner.worker.python.solution import StoppedError, causes, finding, summary
from judge.runner.worker.python.triton_combining import combine_whole_blocks
from judge.runner.worker.python.triton_host import TritonHost
from judge.sim.protocol import SimFinding, SimReport

# A step is one value computed, and one more for each so many elements in it.
_STEP_ELEMENTS = 8192
_STEP_SECONDS = 500e-6  # added to the time limit for each step: about ten times what one takes
_LAUNCH_STEPS = 100
_MOST_STEPS = 1_000_000  # for a call whose budget was meant for the simulator
_MOST_PROGRAMS = (2**31 - 1, 65535, 65535)
_TF32_BITS = np.uint32(0xFFFFE000)
_NEEDS_A_GPU = re.compile(
    r"not compiled with CUDA|NVIDIA driver|No CUDA GPUs|'types.SimpleNamespace' object has no"
)
# A loop's counter is a tensor when compiled, and a plain number here.
_PLAIN_NUMBER = re.compile(r"'(int|float|bool)' object has no attribute")
_NOT_INTERPRETED = re.compile(r"libdevice|inline_asm_elementwise")


class TritonInterpreter(TritonHost):
    def __init__(self, shared: int) -> None:
        self._memory = HostDevice()
        super().__init__(self._memory, shared)
        self._findings: list[SimFinding] = []
        self._steps, self._budget, self._all_checks = 0, 1 << 62, False
        self._buffers: dict[int, Buffer] = {}
        self._accesses = Accesses((), self._program, self.solution.current_line)
        self._kernel = ""
        stand_in_for_cuda()
        np.seterr(all="ignore")
        self._count_steps()
        self._watch_launches()
        self._watch_memory()
        self._multiply_as_a_gpu_does()
        _mend_language()
        combine_whole_blocks()
        _skip_unused_overflow_tests()

    def bytes_at(self, address: int, size: int) -> Any:
        return self._memory.tensor(address, size)

    @contextlib.contextmanager
    def checking(self, request: Call, arrays: dict[str, Any]) -> Iterator[None]:
        self._findings, self._steps = [], 0
        self._budget = min(request.simulate.budget, _MOST_STEPS)
        self._all_checks = request.simulate.checks == "all"
        self._buffers = {arrays[b.name].data_ptr(): b for b in request.invocation.buffers}
        try:
            with super().checking(request, arrays):
                yield
        except StoppedError as stopped:
            self._findings.append(stopped.finding)

    def interpreted(self) -> SimReport:
        return SimReport(findings=self._findings, warp_instructions=self._steps)

    def describe(self, error: BaseException) -> SimFinding:
        described, cause = super().describe(error), causes(error)[-1]
        frames = traceback.extract_tb(cause.__traceback__)
        in_kernel = isinstance(error, InterpreterError)
        its_own = bool(frames) and frames[-1].filename == interpreter.__file__
        if isinstance(cause, AssertionError) and its_own and in_kernel:  # tl.device_assert
            return finding(Kind.EXCEPTION, "raised", described.line, text=summary(cause), hint=None)
        if (
            isinstance(cause, StoppedError)
            or _NEEDS_A_GPU.search(str(cause))
            or (in_kernel and _PLAIN_NUMBER.match(str(cause)))
            or (in_kernel and (its_own or _NOT_INTERPRETED.search(self.solution.text)))
        ):
            return finding(Kind.UNSUPPORTED, "interpreter", described.line, text=summary(cause))
        if in_kernel:  # on a GPU, the compiler would have reported it
            return finding(Kind.COMPILER, "python", described.line, text=summary(cause))
        return described

    def _program(self) -> tuple[int, Phrase]:
        builder = interpreter.interpreter_builder
        (x, y, z), (_, ys, zs) = builder.grid_idx, builder.grid_dim
        place = x if ys == zs == 1 else (x, y) if zs == 1 else (x, y, z)
        return (x * ys + y) * zs + z, phrase(
            "triton_access.program", place=str(place), kernel=self._kernel
        )

    def _spend(self, steps: int) -> None:
        self._steps += steps
        self.allowance.grant(steps * _STEP_SECONDS)
        if self._steps > self._budget:
            may_loop = re.search(r"^\s*while\b", self.solution.text, re.M)
            variant = "triton" if may_loop else "triton_finite"
            line, kernel = self.solution.current_line(), self._kernel
            raise StoppedError(
                finding(Kind.BUDGET, variant, line, kernel=kernel, steps=self._budget)
            )

    def _count_steps(self) -> None:
        validate = interpreter.TensorHandle.__post_init__

        def counted(value: Any) -> None:
            validate(value)
            self._spend(1 + np.size(value.data) // _STEP_ELEMENTS)

        interpreter.TensorHandle.__post_init__ = counted

    def _watch_launches(self) -> None:
        run, builder = interpreter.InterpretedFunction.run, interpreter.interpreter_builder
        set_grid = builder.set_grid_dim

        def interpret(kernel: Any, arguments: Any, keywords: Any) -> None:
            given = {**dict(zip(kernel.arg_names, arguments, strict=False)), **keywords}
            regions = list(self._regions(given))
            self._kernel = kernel.fn.__name__
            self._accesses = Accesses(regions, self._program, self.solution.current_line)
            self._spend(_LAUNCH_STEPS)
            grid = keywords["grid"]
            tupled = (lambda meta: tuple(grid(meta))) if callable(grid) else tuple(grid)
            run(kernel, *arguments, **{**keywords, "grid": tupled})
            if self._accesses.race and not self._accesses.handshakes:
                raise self._accesses.race

        def watched_run(kernel: Any, *arguments: Any, **keywords: Any) -> None:
            if keywords["warmup"]:
                raise StoppedError(
                    finding(Kind.UNSUPPORTED, "warmup", self.solution.current_line())
                )
            start = functools.partial(interpret, kernel, arguments, keywords)
            self.launch(start, (arguments, keywords))

        def checked_grid(*sides: int) -> None:
            if any(side > most for side, most in zip(sides, _MOST_PROGRAMS, strict=True)):
                raise ValueError(f"a GPU refuses the grid {sides}: its y and z stop at 65,535")
            set_grid(*sides)

        interpreter.InterpretedFunction.run, builder.set_grid_dim = watched_run, checked_grid

    def _regions(self, given: dict[str, Any]) -> Iterator[Region]:
        for name, argument in given.items():
            for part in argument if isinstance(argument, tuple) else [argument]:
                tensor = getattr(part, "base", part)  # of a descriptor or a reinterpreted tensor
                if isinstance(tensor, torch.Tensor):
                    storage = tensor.untyped_storage()
                    buffer = self._buffers.get(storage.data_ptr())
                    check_races = self._all_checks and (buffer is None or buffer.role != "in")
                    extent = storage.data_ptr(), storage.nbytes(), tensor.element_size()
                    yield Region(buffer.name if buffer else name, *extent, check_races)

    def _watch_memory(self) -> None:
        native = interpreter._interpreter

        def load(pointers: Any, mask: Any, other: Any, dtype: Any) -> Any:
            self._accesses.check("reads", pointers, mask, np.dtype(dtype).itemsize)
            return native.load(pointers, mask, other, dtype)

        def store(pointers: Any, values: Any, mask: Any) -> Any:
            self._accesses.check("writes", pointers, mask, values.itemsize, values)
            return native.store(pointers, values, mask)

        def atomic_rmw(operation: Any, pointers: Any, values: Any, mask: Any, order: Any) -> Any:
            self._accesses.handshakes |= operation.name in ("ADD", "XCHG")  # ADD is of integers
            self._accesses.check("updates", pointers, mask, values.itemsize)
            return native.atomic_rmw(operation, pointers, values, mask, order)

        def atomic_cas(pointers: Any, expected: Any, values: Any, order: Any) -> Any:
            self._accesses.handshakes = True
            self._accesses.check("updates", pointers, True, values.itemsize)
            return native.atomic_cas(pointers, expected, values, order)

        watched = {f.__name__: f for f in (load, store, atomic_rmw, atomic_cas)}
        interpreter._interpreter = types.SimpleNamespace(**{**vars(native), **watched})

    def _multiply_as_a_gpu_does(self) -> None:
        """The interpreter ignores tl.dot's precision, and so would pass what a GPU gets wrong."""
        builder = interpreter.interpreter_builder
        dot = builder.create_dot

        def truncated(value: Any) -> Any:
            bits = np.ascontiguousarray(value.data).view(np.uint32) & _TF32_BITS
            return interpreter.TensorHandle(bits.view(np.float32), value.dtype)

        def create_dot(a: Any, b: Any, total: Any, precision: Any, *rest: Any) -> Any:
            if precision.name == "TF32" and a.data.dtype == np.float32:
                a, b = truncated(a), truncated(b)
                line = self.solution.current_line()
                self.remarks = self.remarks or [finding(Kind.CAUSE, "tf32", line, Severity.NOTE)]
            return dot(a, b, total, precision, *rest)

        builder.create_dot = create_dot


def _mend_language() -> None:
    patch = interpreter._patch_lang_core

    def static_assert(condition: object, msg: str = "") -> None:
        if not condition:  # fail as the compiler does, so that the autotuner skips it
            raise CompileTimeAssertionFailure(None, None, msg or "A tl.static_assert failed")

    def mended(language: Any, scope: Any) -> None:
        patch(language, scope)
        scope.set_attr(language, "static_assert", static_assert)
        # Triton 3.6 turns a loop's bound into an integer in a way that NumPy 2.4 refuses.
        scope.set_attr(language.tensor, "__index__", lambda value: int(value.handle.data.item()))

    interpreter._patch_lang_core = mended


def _skip_unused_overflow_tests() -> None:
    """Every integer operation would compute one, for an assertion that is only made to debug."""
    builder = interpreter.interpreter_builder
    builder.options = dataclasses.replace(builder.options, sanitize_overflow=builder.options.debug)


def open_host(setup: Open, shared: int) -> Host:
    return TritonInterpreter(shared)
