"""The worker's loop: one JSON request a line in, one JSON reply a line out."""

import contextlib
import ctypes
import importlib
import mmap
import os
import resource
import select
import signal
import socket
import sys
import threading

from judge.runner import protocol
from judge.runner.protocol import ENGINE_CLOCK, Reply, Request
from judge.runner.worker.device import NoRoomError
from judge.runner.worker.executor import Executor
from judge.runner.worker.stopwatch import Stopwatch
from judge.sandbox.apply import Sandbox


class Worker:
    _stopwatch: Stopwatch

    def __init__(self, channel: int, memory: int, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._channel = socket.socket(fileno=channel)
        self._memory = mmap.mmap(memory, 0)
        self._is_staged = False

    def serve(self) -> None:
        for line in self._channel.makefile("rb"):
            try:
                reply = self._answer(protocol.decode_request(line))
            except NoRoomError as error:
                reply = protocol.NoRoom(str(error))
            except Exception as error:
                reply = protocol.Trouble(f"{type(error).__name__}: {error}")
            self._channel.sendall(protocol.encode(reply))

    def _answer(self, request: Request) -> Reply:
        match request:
            case protocol.Prepare():
                return self._prepare(request)
            case protocol.Open():
                return self._open(request)
            case protocol.Pin():
                self._executor.device.pin(self._executor.shared, request.bytes)
                return protocol.Done()
            case protocol.Load():
                monitor, channel = self._executor.interposer, self._channel.fileno()
                monitor.report_crashes(channel, request.library, self._send_last_report)
                return self._executor.load(request)
            case protocol.Call():
                return self._executor.call(request)
            case protocol.Stage():
                return self._stage(request)
            case protocol.Time():
                return self._stopwatch.time(request)
            case protocol.Sample():
                return self._stopwatch.sample(request)
            case protocol.Probe():
                return self._stopwatch.probe(request)

    def _stage(self, request: protocol.Stage) -> protocol.Done:
        if self._is_staged and self._stopwatch.fits(request):
            self._stopwatch.refill(request)
        else:
            self._stopwatch, self._is_staged = Stopwatch(self._executor, request), True
        return protocol.Done()

    def _prepare(self, request: protocol.Prepare) -> protocol.Done:
        self._sandbox.restrict_files()
        sys.path += request.packages
        if request.python_host:
            importlib.import_module(f"{__package__}.python.{request.python_host}")
        return protocol.Done()

    def _open(self, request: protocol.Open) -> protocol.Opened:
        executor = Executor
        if request.python_host:
            from judge.runner.worker.python.executor import PythonExecutor

            executor = PythonExecutor
        shared = ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        self._executor: Executor = executor(request, shared)
        self._sandbox.restrict_calls()
        threading.Thread(target=self._keep_watch, daemon=True).start()
        return protocol.Opened(self._executor.device.free_bytes())

    def _send_last_report(self) -> None:
        with contextlib.suppress(Exception):
            self._channel.sendall(protocol.encode(self._executor.finish()))

    def _keep_watch(self) -> None:
        """Publish the simulator's clock, and end this process group if the judge is gone."""
        simulator, hang_up = self._executor.simulator, select.poll()
        hang_up.register(self._channel, 0)
        while not hang_up.poll(20 if simulator else None):
            if simulator:
                ENGINE_CLOCK.pack_into(self._memory, 0, simulator.engine_seconds(), 0)
        os.killpg(0, signal.SIGKILL)


def main(channel: str, memory: str, spec: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    Worker(int(channel), int(memory), Sandbox(spec)).serve()
    os._exit(0)
