"""A real worker: a sandboxed process that the judge holds to its limits from outside."""

import contextlib
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping
from pathlib import Path
from typing import cast

import msgspec

from judge.errors import JudgeError
from judge.files.cache import cache_root
from judge.runner import protocol
from judge.runner.backend import WorkerOptions
from judge.runner.connection import SETUP_LIMITS, NoRoomError, WorkerDiedError
from judge.runner.limits import OUTPUT_BYTES, Limits, Meter, Usage
from judge.runner.protocol import (
    CallReport,
    Died,
    Ending,
    NoRoom,
    Open,
    Opened,
    Prepare,
    Reply,
    Request,
    Trouble,
)
from judge.runner.shared_memory import SharedMemory
from judge.sandbox.footprint import Footprint
from judge.sandbox.paths import device_nodes, driver_paths, launcher_paths, python_paths
from judge.sandbox.policy import Access, Policy, sandbox_spec
from judge.sandbox.process import CancelledError, has_exited, kill_group

KEPT_OUTPUT = 16 << 10
_REPLY_BYTES = 64 << 20
_LOOK_SECONDS = 0.02
_PASSED_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER")
# The worker imports the standard library, the judge and msgspec. Other packages stay out of reach.
_START = (
    "import sys; sys.path += sys.argv[1:3]; from {module} import main; "
    "sys.path.pop(); main(*sys.argv[3:])"
)
_IMPORTED_FROM = (Path(__file__).resolve().parents[2], Path(msgspec.__file__).parents[1])


def start_worker(
    name: str,
    opening: Open,
    options: WorkerOptions,
    memory: SharedMemory,
    environment: Mapping[str, str],
    access: Access,
) -> "WorkerProcess":
    """`name` is the device's. `access` is what the worker needs beyond Python and its libraries."""
    # The build cache holds other people's builds too, so only single files of it are readable.
    named = (opening.interposer, opening.api_trace, opening.runtime, *opening.preloaded)
    libraries = map(Path, filter(None, named))
    access |= Access((*python_paths(), *libraries, *options.readable))
    worker = WorkerProcess(options, memory, environment, access)
    worker.prepare(name, opening)
    return worker


def python_command(module: str) -> list[str]:
    """It calls the module's `main` with the arguments that follow."""
    start = _START.format(module=module)
    return [sys.executable, "-I", "-S", "-c", start, *map(str, _IMPORTED_FROM)]


def gpu_access(runtime: Path) -> Access:
    """What a worker needs to use a GPU through this runtime library."""
    return Access((*driver_paths(), runtime.parent), device_nodes())


def program_folder() -> tempfile.TemporaryDirectory[str]:
    """If /tmp is mounted noexec, no library loads from it, so the cache is used."""
    barred = os.statvfs(tempfile.gettempdir()).f_flag & os.ST_NOEXEC
    return tempfile.TemporaryDirectory(prefix="judge-load-", dir=cache_root() if barred else None)


class WorkerProcess:
    def __init__(
        self,
        options: WorkerOptions,
        memory: SharedMemory,
        environment: Mapping[str, str],
        access: Access,
    ) -> None:
        shared, launcher = memory.descriptor, options.launcher
        self._memory, self._cancel = memory, options.cancel
        protocol.ENGINE_CLOCK.pack_into(memory.bytes, 0, 0, 0)
        self._received, self._printed, self._printed_total = bytearray(), bytearray(), 0
        self._resident = 0
        self._has_children = access.children or bool(launcher)
        with contextlib.ExitStack() as stack, contextlib.ExitStack() as handed_over:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(prefix="judge-run-"))
            self._scratch, self._programs = scratch, stack.enter_context(program_folder())
            access |= Access((Path(self._programs), *launcher_paths(launcher)))
            spec = stack.enter_context(sandbox_spec(Policy(Path(scratch), access)))
            self._channel, theirs = socket.socketpair()
            stack.enter_context(self._channel)
            handed_over.enter_context(theirs)
            inherited = {name: os.environ[name] for name in _PASSED_VARIABLES if name in os.environ}
            arguments = str(theirs.fileno()), str(shared), spec.text
            self._process = subprocess.Popen(
                [*launcher, *python_command("judge.runner.worker.main"), *arguments],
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
            self._resources = stack.pop_all()

    def prepare(self, device: str, opening: Open) -> None:
        self._device, self._opening = device, opening
        self._set_up(Prepare(opening.python_host, opening.packages))

    def open(self) -> int:
        opened = self._set_up(self._opening)
        assert isinstance(opened, Opened)
        self._resident = Usage.of(self._process.pid).resident
        return opened.free_bytes

    def kill(self) -> None:
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for folder in (self._scratch, self._programs):
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        self._resources.close()

    def admit(self, file: Path) -> str:
        """The sandbox was fixed before the build ended, so the worker gets a copy."""
        folder = tempfile.mkdtemp(dir=self._programs)
        return shutil.copyfile(file, os.path.join(folder, file.name))

    def take_output(self) -> str:
        text = self._printed.decode(errors="replace")
        self._printed.clear()
        return text

    def request(self, message: Request, limits: Limits) -> Reply:
        with contextlib.suppress(BrokenPipeError, ConnectionResetError):
            self._channel.sendall(protocol.encode(message))
        reply = self._reply(limits)
        if isinstance(reply, Died):
            last = None
            with contextlib.suppress(WorkerDiedError):
                last = self._reply(limits)
            raise WorkerDiedError(reply, last if isinstance(last, CallReport) else None)
        if isinstance(reply, Trouble):
            raise JudgeError(f"The worker failed: {reply.reason}")
        if isinstance(reply, NoRoom):
            raise NoRoomError(f"The device has too little free memory: {reply.reason}.")
        return reply

    def _set_up(self, message: Prepare | Open) -> Reply:
        try:
            return self.request(message, SETUP_LIMITS)
        except BaseException as error:
            self.close()
            if isinstance(error, WorkerDiedError):
                said = self.take_output().strip() or error.death
                raise JudgeError(f"The worker could not open {self._device}: {said}") from None
            raise

    def _reply(self, limits: Limits) -> Reply:
        meter = Meter(self._process.pid, limits, self._resident, self._engine_seconds)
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
                raise WorkerDiedError(Died("exit" if status >= 0 else "signal", abs(status)))
            if time.monotonic() > next_look:
                next_look = time.monotonic() + _LOOK_SECONDS
                ended = has_exited(self._process.pid)
                if not ended and (limit := meter.exceeded()):
                    amount = limits.seconds if limit == "time" else limits.memory
                    raise WorkerDiedError(Died(limit, amount))
                footprint = Footprint.of(self._process.pid, children=self._has_children)
                if excess := footprint.excess(limits.memory):
                    raise WorkerDiedError(Died(cast(Ending, excess[0]), excess[1]))
        self._read_output()
        line, _, self._received = self._received.partition(b"\n")
        with contextlib.suppress(ValueError, RecursionError):
            return protocol.decode_reply(line)
        raise WorkerDiedError(Died("garbled"))

    def _read_channel(self) -> bool:
        try:
            data = self._channel.recv(1 << 18)
        except ConnectionResetError:
            return False
        self._received += data
        if len(self._received) > _REPLY_BYTES:
            raise WorkerDiedError(Died("garbled"))
        return bool(data)

    def _read_output(self) -> bool:
        try:
            data = os.read(self._output, 1 << 20)
        except BlockingIOError:
            return True
        self._printed += data[: KEPT_OUTPUT - len(self._printed)]
        self._printed_total += len(data)
        if self._printed_total > OUTPUT_BYTES:
            raise WorkerDiedError(Died("output", OUTPUT_BYTES))
        return bool(data)

    def _engine_seconds(self) -> float:
        seconds, paused_since = protocol.ENGINE_CLOCK.unpack_from(self._memory.bytes)
        return float(seconds + (time.monotonic() - paused_since if paused_since else 0))
