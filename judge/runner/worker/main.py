"""The worker's loop: one JSON request a line in, one JSON reply a line out."""

import contextlib
import ctypes
import json
import mmap
import os
import resource
import select
import signal
import socket
import struct
import sys
import threading
from collections.abc import Callable

from judge.runner.worker.device import NoRoomError
from judge.runner.worker.executor import Executor, Message
from judge.runner.worker.stopwatch import Stopwatch
from judge.sandbox.apply import Sandbox

# The shared memory starts with the seconds that the simulator has spent, or a Python submission's
# compiler, and then the time at which a pause that is not yet counted there began, or zero.
ENGINE_CLOCK = struct.Struct("dd")
HEADER_BYTES = 4096


class Worker:
    def __init__(self, channel: int, memory: int, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._channel = socket.socket(fileno=channel)
        self._memory = mmap.mmap(memory, 0)
        self._operations: dict[str, Callable[[Message], Message]] = {"open": self._open}

    def serve(self) -> None:
        for line in self._channel.makefile("rb"):
            request = json.loads(line)
            try:
                reply = self._operations[request["op"]](request)
            except NoRoomError as error:
                reply = {"no_room": str(error)}
            except Exception as error:
                reply = {"trouble": f"{type(error).__name__}: {error}"}
            self._send(reply)

    def _send(self, reply: Message) -> None:
        self._channel.sendall(json.dumps(reply).encode() + b"\n")

    def _open(self, request: Message) -> Message:
        self._sandbox.restrict_files()
        sys.path += request.get("packages", [])
        executor = Executor
        if "host" in request:
            from judge.runner.worker.python.executor import PythonExecutor

            executor = PythonExecutor
        self._executor = executor(
            request, ctypes.addressof(ctypes.c_char.from_buffer(self._memory))
        )
        self._sandbox.restrict_calls()
        self._operations |= {"load": self._load, "call": self._executor.call, "stage": self._stage}
        threading.Thread(target=self._keep_watch, daemon=True).start()
        return {"free_bytes": self._executor.device.free_bytes()}

    def _load(self, request: Message) -> Message:
        self._executor.interposer.watch(
            self._channel.fileno(), request["library"], self._last_words
        )
        return self._executor.load(request)

    def _stage(self, request: Message) -> Message:
        watch = Stopwatch(self._executor, request)
        self._operations |= {"time": watch.time, "sample": watch.sample, "probe": watch.probe}
        return {}

    def _last_words(self) -> None:
        with contextlib.suppress(Exception):
            self._send(self._executor.finish())

    def _keep_watch(self) -> None:
        """Publish the simulator's clock, and end this process group if the judge is gone."""
        simulator, hang_up = self._executor.simulator, select.poll()
        hang_up.register(self._channel, 0)
        while not hang_up.poll(20 if simulator else None):
            if simulator:
                ENGINE_CLOCK.pack_into(self._memory, 0, simulator.engine_seconds(), 0)
        os.killpg(0, signal.SIGKILL)


def main(channel: int, memory: int, spec: str) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    Worker(channel, memory, Sandbox(spec)).serve()
    os._exit(0)
