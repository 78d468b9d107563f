"""The judge's end of a worker process. Nothing that the worker sends is trusted to be sane."""

import contextlib
import fcntl
import json
import mmap
import os
import select
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import cache_root
from judge.runner.limits import OUTPUT_BYTES, Limits, Meter, Usage
from judge.runner.worker.executor import Message
from judge.runner.worker.main import ENGINE_CLOCK
from judge.sandbox.footprint import Footprint
from judge.sandbox.paths import launcher_paths
from judge.sandbox.policy import Access, Policy, sandbox_spec
from judge.sandbox.process import CancelledError, has_exited, kill_group

KEPT_OUTPUT = 16 << 10
_REPLY_BYTES = 64 << 20
_LOOK_SECONDS = 0.02
_PASSED_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")
_START = (
    "import sys; sys.path.append(sys.argv[1]); from judge.runner.worker.main import main; "
    "main(int(sys.argv[2]), int(sys.argv[3]), sys.argv[4])"
)


class WorkerDiedError(JudgeError):
    """`death["died"]` is exit, signal, time, calls, memory, tasks, disk, output or garbled.

    Where the submission's code was running, the caller makes a verdict of it.
    """

    def __init__(self, death: Message, report: Message | None = None) -> None:
        super().__init__(f"A worker ended ({death['died']}) while the judge was using it.")
        self.death, self.report = death, report


def _program_folder() -> tempfile.TemporaryDirectory[str]:
    """No library loads from a /tmp that is mounted noexec."""
    barred = os.statvfs(tempfile.gettempdir()).f_flag & os.ST_NOEXEC
    return tempfile.TemporaryDirectory(prefix="judge-load-", dir=cache_root() if barred else None)


class WorkerProcess:
    """`memory` is shared with the worker. Pages cost nothing until they are touched."""

    def __init__(
        self,
        shared_bytes: int,
        cancel: threading.Event,
        environment: Mapping[str, str],
        access: Access,
        launcher: Sequence[str] = (),
    ) -> None:
        self._cancel = cancel
        self._received, self._printed, self._printed_total = bytearray(), bytearray(), 0
        self._resident: int | None = None
        self._has_children = access.children or bool(launcher)
        with contextlib.ExitStack() as stack, contextlib.ExitStack() as handed_over:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="judge-run-"))
            self._programs = stack.enter_context(_program_folder())
            access |= Access((Path(self._programs), *launcher_paths(launcher)))
            spec = handed_over.enter_context(sandbox_spec(Policy(Path(scratch), access)))
            shared = os.memfd_create("judge", os.MFD_ALLOW_SEALING)
            handed_over.callback(os.close, shared)
            os.ftruncate(shared, shared_bytes)
            fcntl.fcntl(shared, fcntl.F_ADD_SEALS, fcntl.F_SEAL_SHRINK | fcntl.F_SEAL_GROW)
            self.memory = mmap.mmap(shared, shared_bytes)
            self._channel, theirs = socket.socketpair()
            stack.enter_context(self._channel)
            handed_over.enter_context(theirs)
            package_root = Path(__file__).resolve().parents[2]
            inherited = {name: os.environ[name] for name in _PASSED_VARIABLES if name in os.environ}
            arguments = [str(package_root), str(theirs.fileno()), str(shared), spec.text]
            self._process = subprocess.Popen(
                [*launcher, sys.executable, "-I", "-S", "-c", _START, *arguments],
                cwd=scratch,
                env={**inherited, **environment, "HOME": scratch, "TMPDIR": scratch},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[theirs.fileno(), shared, *spec.descriptors],
                start_new_session=True,
            )
            assert self._process.stdout is not None
            self._output = stack.enter_context(self._process.stdout).fileno()
            os.set_blocking(self._output, False)
            stack.callback(kill_group, self._process)
            self.close = stack.pop_all().close

    def admit(self, file: Path | None) -> str | None:
        """A copy that the worker may read: what it may open was fixed before the build ended."""
        if file is None:
            return None
        folder = tempfile.mkdtemp(dir=self._programs)
        return shutil.copyfile(file, os.path.join(folder, file.name))

    def take_output(self) -> str:
        """The start of what was printed since the last time."""
        text = self._printed.decode(errors="replace")
        self._printed.clear()
        return text

    def request(self, message: Message, limits: Limits) -> Message:
        """Raises WorkerDiedError if the worker ends or has to be ended."""
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            self._channel.sendall(json.dumps(message).encode() + b"\n")
        reply = self._reply(limits)
        if self._resident is None:
            self._resident = Usage.of(self._process.pid).resident
        if "died" in reply:
            report = None
            with contextlib.suppress(WorkerDiedError):
                report = self._reply(limits)
            raise WorkerDiedError(reply, report)
        if "trouble" in reply:
            raise JudgeError(f"The worker failed: {reply['trouble']}")
        return reply

    def _reply(self, limits: Limits) -> Message:
        meter = Meter(self._process.pid, limits, self._resident or 0, self._engine_seconds)
        waiting = select.poll()
        waiting.register(self._channel, select.POLLIN)
        waiting.register(self._output, select.POLLIN)
        next_look, ended = time.monotonic() + _LOOK_SECONDS, False
        while b"\n" not in self._received:
            ready = [descriptor for descriptor, _ in waiting.poll(_LOOK_SECONDS * 1000)]
            if self._cancel.is_set():
                raise CancelledError
            if self._output in ready and not self._read_output():
                waiting.unregister(self._output)
            if self._channel.fileno() in ready:
                if not self._read_channel():
                    waiting.unregister(self._channel)
                    next_look = 0
            elif ended:
                self._read_output()
                kill_group(self._process)
                status = self._process.returncode
                how = "exit" if status >= 0 else "signal"
                raise WorkerDiedError({"died": how, "number": abs(status)})
            if time.monotonic() > next_look:
                next_look = time.monotonic() + _LOOK_SECONDS
                ended = has_exited(self._process.pid)
                if not ended and (limit := meter.exceeded()):
                    amount = limits.seconds if limit == "time" else limits.memory
                    raise WorkerDiedError({"died": limit, "number": amount})
                footprint = Footprint.of(self._process.pid, children=self._has_children)
                if excess := footprint.excess(limits.memory):
                    raise WorkerDiedError({"died": excess[0], "number": excess[1]})
        self._read_output()
        line, _, self._received = self._received.partition(b"\n")
        with contextlib.suppress(ValueError, RecursionError):
            if isinstance(reply := json.loads(line), dict):
                return reply
        raise WorkerDiedError({"died": "garbled"})

    def _read_channel(self) -> bool:
        try:
            data = self._channel.recv(1 << 18)
        except ConnectionResetError:
            return False
        self._received += data
        if len(self._received) > _REPLY_BYTES:
            raise WorkerDiedError({"died": "garbled"})
        return bool(data)

    def _read_output(self) -> bool:
        try:
            data = os.read(self._output, 1 << 20)
        except BlockingIOError:
            return True
        self._printed += data[: KEPT_OUTPUT - len(self._printed)]
        self._printed_total += len(data)
        if self._printed_total > OUTPUT_BYTES:
            raise WorkerDiedError({"died": "output", "number": OUTPUT_BYTES})
        return bool(data)

    def _engine_seconds(self) -> float:
        seconds, paused_since = ENGINE_CLOCK.unpack_from(self.memory)
        return float(seconds + (time.monotonic() - paused_since if paused_since else 0))
