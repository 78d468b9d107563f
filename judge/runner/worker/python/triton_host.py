"""Triton submissions: solve takes torch tensors. What holds on a GPU and off it is here."""

import contextlib
import zlib
from collections.abc import Callable, Iterator
from typing import Any

import torch
from triton.compiler.errors import CompilationError, CompileTimeAssertionFailure
from triton.runtime.autotuner import Autotuner
from triton.runtime.errors import OutOfResources, PTXASError

from judge.runner.worker.device import Device
from judge.runner.worker.executor import Message
from judge.runner.worker.python.host import Host
from judge.runner.worker.python.operators import Operators
from judge.runner.worker.python.solution import causes, summary

_UNFIT = (OutOfResources, CompileTimeAssertionFailure, PTXASError)  # as the autotuner has them


class TritonHost(Host):
    def __init__(self, device: Device, shared: int) -> None:
        super().__init__(device, shared)
        self._operators: Operators | None = None
        self._case = ""
        self._steer_autotuning()

    def bytes_at(self, address: int, size: int) -> Any:
        raise NotImplementedError

    def array(self, address: int, buffer: Message) -> Any:
        dtype = getattr(torch, buffer["dtype"])
        return self.bytes_at(address, buffer["bytes"]).view(dtype).view(buffer["shape"])

    @contextlib.contextmanager
    def checking(self, request: Message, arrays: dict[str, Any]) -> Iterator[None]:
        self._case = repr(request["arguments"])
        operators = self._operators = Operators(request, arrays, self.script.current_line)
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

    def describe(self, error: BaseException) -> Message:
        described, chain = super().describe(error), causes(error)
        compiling = [link for link in chain if isinstance(link, CompilationError)]
        if compiling:
            last = chain[-1]
            said = last.error_message if isinstance(last, CompilationError) else None
            lines = (
                self.script.line_of(e.src or "", getattr(e.node, "lineno", 0)) for e in compiling
            )
            line = next(filter(None, reversed(list(lines))), described["line"])
            return {**described, "kind": "compiler", "message": said or summary(last), "line": line}
        if isinstance(error, OutOfResources):
            return {**described, "advice": "Use smaller blocks, or fewer stages or warps."}
        return described

    def _steer_autotuning(self) -> None:
        """Timed calls are tuned for real. Each other case takes the configuration that its sizes
        pick, so that all of them get checked, quickly, and the same way on every run."""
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
        self.allowance.excuse(Autotuner, "_bench")
