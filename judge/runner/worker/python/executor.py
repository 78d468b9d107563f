"""An executor whose submission is a Python file."""

import contextlib
import importlib
import sys
from collections.abc import Callable

from msgspec.structs import replace

from judge.runner.protocol import Call, CallReport, Done, Invocation, Load, Open, PythonReport
from judge.runner.worker.executor import Executor
from judge.runner.worker.python.host import Host
from judge.sim.protocol import SimFinding


class PythonExecutor(Executor):
    """It does not load the interposer, which would also catch torch's own calls."""

    def __init__(self, setup: Open, shared: int) -> None:
        module = importlib.import_module(f"{__package__}.{setup.python_host}")
        self._host: Host = module.open_host(setup, shared)
        self.shared, self.simulator = shared, None
        self.interposer, self.device = self._host, self._host.device
        self._load_error: SimFinding | None = None
        self._raised: SimFinding | None = None

    @property
    def paused_nanoseconds(self) -> int:
        return self._host.allowance.paused_nanoseconds

    def load(self, request: Load) -> Done:
        self._load_error, self._flat = None, request.flat
        try:
            self._host.solution.load(request.library)
        except BaseException as error:
            self._load_error = self._host.describe(error)
        return Done()

    def bind(
        self, invocation: Invocation, addresses: dict[str, int], call: Call | None
    ) -> Callable[[], object]:
        host = self._host
        arrays = {b.name: host.array(addresses[b.name], b) for b in invocation.buffers}
        if self._flat:
            arrays = {name: array.reshape(-1) for name, array in arrays.items()}
        arguments = [arrays[a.name] if a.is_array else a.value for a in invocation.arguments]
        checking = host.checking(call, arrays) if call else contextlib.nullcontext()
        self._raised = self._load_error
        try:
            solve = host.solution.solve([a.name for a in invocation.arguments])
        except Exception as error:
            self._raised = self._raised or host.describe(error)

        def run() -> None:
            try:
                with checking:
                    if not self._raised:
                        solve(*arguments)
            except BaseException as error:
                self._raised = host.describe(error)

        return run

    def finish(self) -> CallReport:
        report, host = super().finish(), self._host
        python = PythonReport(self._raised, host.library_answer, host.remarks)
        return replace(report, simulated=host.interpreted(), python=python)

    def flush_output(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):  # the submission may have closed or replaced it
                stream.flush()
        super().flush_output()
