"""The sandboxed process that loads the simulator and a program, and calls its main."""

import contextlib
import ctypes
import os
import queue
import signal
import socket
import sys
import threading
import time
from pathlib import Path

from msgspec import convert
from msgspec.structs import asdict, replace

from judge.programs import protocol
from judge.runner.protocol import MissingSymbol, Trouble, encode
from judge.runner.worker.device import explain_error
from judge.runner.worker.executor import open_library
from judge.runner.worker.interposer import Interposer
from judge.sandbox.apply import Sandbox
from judge.sim.control import Simulator
from judge.sim.protocol import SimReport

_PROGRESS_SECONDS = 0.25
_C_LIBRARY = ctypes.CDLL(None)


class _Worker:
    def __init__(self, channel: int) -> None:
        self._channel = socket.socket(fileno=channel)
        self._orders = map(protocol.decode_order, self._channel.makefile("rb"))
        self._sending, self._reporting = threading.Lock(), threading.Lock()
        self._ends = queue.SimpleQueue[list[float]]()

    def send(self, news: protocol.News) -> None:
        with self._sending, contextlib.suppress(OSError):
            self._channel.sendall(encode(news))

    def run(self) -> None:
        start = next(self._orders)
        assert isinstance(start, protocol.Start)
        self._open(start)
        for job in (self._obey, self._show_progress):
            threading.Thread(target=job, daemon=True).start()
        for number in (signal.SIGINT, signal.SIGPIPE, signal.SIGXFSZ):  # Python changes these
            signal.signal(number, signal.SIG_DFL)
        self._interposer.report_crashes(self._channel.fileno(), start.library, self._report)
        self._simulator.begin(**asdict(start.simulate))  # static constructors may use the GPU
        library = open_library(start.library)
        if isinstance(library, MissingSymbol):
            return self.send(library)
        words = (ctypes.c_char_p * (len(start.arguments) + 1))(*map(os.fsencode, start.arguments))
        environment = ctypes.c_void_p.in_dll(_C_LIBRARY, "environ")
        # The program's own exit handlers run first, and then the interposer's sends the report.
        _C_LIBRARY.exit(library.main(len(start.arguments), words, environment))
        return None

    def _open(self, start: protocol.Start) -> None:
        opening, modelled = start.opening, start.issue_nanoseconds is not None
        for library in opening.preloaded:
            ctypes.CDLL(library)
        self._interposer = Interposer(opening.interposer)
        self._simulator = simulator = Simulator(Path(opening.runtime))
        simulator.set_card(**opening.simulated_gpu, count=opening.gpus)
        simulator.stage(Path(start.image))
        simulator.expect_program(self._model if modelled else None, start.issue_nanoseconds or 0)
        self._interposer.attach(simulator.library)
        self._interposer.expect_program()

    def _model(self, operations: bytes) -> list[float]:
        self.send(protocol.Ran(operations.decode(errors="replace")))
        return self._ends.get()

    def _obey(self) -> None:
        with contextlib.suppress(OSError, ValueError):
            for order in self._orders:
                if isinstance(order, protocol.Ends):
                    self._ends.put(order.nanoseconds)
                else:
                    self._simulator.interrupt()
                    threading.Thread(target=self._report, daemon=True).start()
        os.killpg(0, signal.SIGKILL)  # the judge is gone

    def _show_progress(self) -> None:
        while True:
            time.sleep(_PROGRESS_SECONDS)
            self.send(protocol.Progress(*self._simulator.progress()))

    def _report(self) -> None:
        with self._reporting:
            simulated, report = convert(self._simulator.end(), SimReport), self._interposer.end()
            failures = [
                replace(call, error=explain_error(self._simulator.library, "cuda", call.code))
                for call in report.failures
            ]
            self.send(replace(report, failures=failures, simulated=simulated))


def main(channel: str, spec: str) -> None:
    sandbox, worker = Sandbox(spec), _Worker(int(channel))
    try:
        sandbox.restrict_files()
        sandbox.restrict_calls()
        worker.run()
    except Exception as error:
        worker.send(Trouble(f"{type(error).__name__}: {error}"))
    sys.stderr.flush()
    os._exit(1)
