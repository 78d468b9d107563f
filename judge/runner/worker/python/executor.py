"""A bench whose submission is a Python file."""

import contextlib
import importlib
import sys
from collections.abc import Callable

from judge.runner.worker.executor import Executor, Message
from judge.runner.worker.python.host import Host


class PythonExecutor(Executor):
    """The C call layer stays out of this process, where it would also catch torch's own calls."""

    def __init__(self, setup: Message, shared: int) -> None:
        module = importlib.import_module(f"{__package__}.{setup['host']}")
        self._host: Host = module.open_host(setup, shared)
        self.shared, self.simulator = shared, None
        self.interposer, self.device = self._host, self._host.device
        self._unloadable: Message | None = None
        self._raised: Message | None = None

    @property
    def paused_nanoseconds(self) -> int:
        return self._host.allowance.paused_nanoseconds

    def load(self, request: Message) -> Message:
        self._unloadable = None
        try:
            self._host.script.load(request["library"])
        except BaseException as error:
            self._unloadable = self._host.describe(error)
        return {}

    def bind(self, request: Message, addresses: dict[str, int]) -> Callable[[], object]:
        host = self._host
        arrays = {b["name"]: host.array(addresses[b["name"]], b) for b in request["buffers"]}
        arguments = [
            arrays[given["buffer"]] if "buffer" in given else given["value"]
            for given in request["arguments"]
        ]
        timed = request["op"] == "stage"
        watching = contextlib.nullcontext() if timed else host.checking(request, arrays)
        self._raised = self._unloadable
        try:
            solve = host.script.solve(arguments)
        except Exception as error:
            self._raised = self._raised or host.describe(error)

        def run() -> None:
            try:
                with watching:
                    if not self._raised:
                        solve(*arguments)
            except BaseException as error:
                self._raised = host.describe(error)

        return run

    def finish(self) -> Message:
        report = super().finish()
        return {**report, "simulated": self._host.interpreted(), "raised": self._raised}

    def flush_output(self) -> None:
        for stream in (sys.stdout, sys.stderr):
            with contextlib.suppress(Exception):  # the submission may have closed or replaced it
                stream.flush()
        super().flush_output()
