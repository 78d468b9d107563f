"""Triton submissions: solve takes torch tensors. This is common to the GPU and the interpreter."""

import contextlib
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import torch
from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure
from triton.runtime.autotuner import Autotuner
from triton.runtime.errors import OutOfResources, PTXASError

from judge.result import Kind
from judge.result.wording import phrase
from judge.runner.protocol import Buffer, Call
from judge.runner.worker.device import Device
from judge.runner.worker.python.host import Host
from judge.runner.worker.python.operators import Operators
from judge.runner.worker.python.solution import causes, finding, summary
from judge.sim.protocol import SimFinding

_UNFIT = (OutOfResources, CompileTimeAssertionFailure, PTXASError)  # as the autotuner has them


class TritonHost(Host):
    def __init__(self, device: Device, shared: int) -> None:
        super().__init__(device, shared)
        self._operators: Operators | None = None
        self._case = ""
        self._steer_autotuning()

    def bytes_at(self, address: int, size: int) -> Any:
        raise NotImplementedError

    def array(self, address: int, buffer: Buffer) -> Any:
        dtype = getattr(torch, buffer.dtype)
        return self.bytes_at(address, buffer.bytes).view(dtype).view(buffer.shape)

    @contextlib.contextmanager
    def checking(self, request: Call, arrays: dict[str, Any]) -> Iterator[None]:
        self._case = repr([argument.value for argument in request.invocation.arguments])
        operators = self._operators = Operators(request, arrays, self.solution.current_line)
        try:
            with operators:
                yield
        finally:
            self._operators = None
        if not self.device.synchronize():
            self.library_answer = operators.answering()

    def launch(self, start: Callable[[], Any], arguments: object) -> Any:
        if not self.may_launch():
            return None
        self.launches += 1
        if (operators := self._operators) is None:
            return start()
        operators.in_launch = True
        try:
            operators.launched(arguments)
            return start()
        finally:
            operators.in_launch = False

    def describe(self, error: BaseException) -> SimFinding:
        described, chain = super().describe(error), causes(error)
        compiling = [link for link in chain if isinstance(link, CompilationError)]
        if compiling:
            last = chain[-1]
            said = last.error_message if isinstance(last, CompilationError) else None
            lines = (
                self.solution.line_of(e.src or "", getattr(e.node, "lineno", 0)) for e in compiling
            )
            line = next(filter(None, reversed(list(lines))), described.line)
            return finding(Kind.COMPILER, "python", line, text=said or summary(last))
        if isinstance(error, OutOfResources):
            hint = phrase("triton_hint.resources")
            return finding(Kind.EXCEPTION, "raised", described.line, text=summary(error), hint=hint)
        return described

    def _steer_autotuning(self) -> None:
        """Timed calls are really tuned. In every other case the sizes select a configuration.

        So all configurations get checked, quickly and in the same way on every run.
        """
        run, bench = Autotuner.run, Autotuner._bench
        unfit: list[object] = []
        steered: set[object] = set()

        def steered_bench(tuner: Any, *arguments: Any, config: Any, **meta: Any) -> list[float]:
            if not self.timed:
                draw = zlib.crc32(f"{self._case} {config}".encode()) * 2654435761 % 2**32
                return [float("inf") if any(config is other for other in unfit) else draw] * 3
            timings: list[float] = bench(tuner, *arguments, config=config, **meta)
            return timings

        def steered_run(tuner: Any, *arguments: Any, **keywords: Any) -> Any:
            if self.timed:
                if tuner in steered:
                    steered.remove(tuner)
                    tuner.cache.clear()
                return run(tuner, *arguments, **keywords)
            steered.add(tuner)
            tuner.cache_results = False
            unfit.clear()
            while True:
                tuner.cache.clear()
                try:
                    return run(tuner, *arguments, **keywords)
                except Exception as error:
                    known = any(getattr(tuner, "best_config", None) is other for other in unfit)
                    if known or not any(isinstance(link, _UNFIT) for link in causes(error)):
                        raise
                    unfit.append(tuner.best_config)

        Autotuner.run, Autotuner._bench = steered_run, steered_bench
        self.allowance.exempt(Autotuner, "_bench")
