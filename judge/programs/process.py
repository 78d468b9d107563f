"""The judge's side of a running program: passing on its output, and holding it to its limits."""

import contextlib
import os
import select
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

from judge.errors import JudgeError
from judge.programs import protocol
from judge.runner.limits import Usage
from judge.runner.process import python_command
from judge.runner.protocol import CallReport, Died, Ending, MissingSymbol, Trouble, encode
from judge.sandbox.footprint import Footprint
from judge.sandbox.paths import python_paths
from judge.sandbox.policy import Access, Policy, sandbox_spec
from judge.sandbox.process import has_exited, kill_group

_LOOK_SECONDS = 0.05
_SECONDS_TO_STOP = 3
_MESSAGE_BYTES = 64 << 20
_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") * 3 // 4
_LOCALE = ("LANG", "LC_ALL", "TZ")

Write = Callable[[bytes], None]


@dataclass(frozen=True)
class Streams:
    stdin: int | IO[bytes] | None  # None is the judge's own
    stdout: Write
    stderr: Write | None = None  # None joins it with stdout, which keeps their order
    most_bytes: int | None = None  # of both


@dataclass
class Ended:
    death: Died | None = None  # None if it was interrupted, or did not load
    report: CallReport | None = None
    missing: str | None = None  # a symbol without which it cannot load
    interrupted: bool = False


@dataclass(frozen=True)
class Listener:
    progress: Callable[[protocol.Progress], None]
    ends: Callable[[str], list[float]]


def run_process(
    start: protocol.Start,
    folder: Path,
    scratch: Path,
    streams: Streams,
    listener: Listener,
    stop: threading.Event,
) -> Ended:
    """It may write in `folder`, which is its working folder, and in `scratch`."""
    opening = start.opening
    libraries = (
        start.library,
        start.image,
        opening.runtime,
        opening.interposer,
        *opening.preloaded,
    )
    access = Access((*python_paths(), *map(Path, libraries)), writable=(folder,))
    passed = {
        name: os.environ[name] for name in ("LD_LIBRARY_PATH", *_LOCALE) if name in os.environ
    }
    channel, theirs = socket.socketpair()
    with channel, sandbox_spec(Policy(scratch, access)) as spec:
        with theirs:
            process = subprocess.Popen(
                [*python_command("judge.programs.worker"), str(theirs.fileno()), spec.text],
                cwd=folder,
                env={**passed, "HOME": str(scratch), "TMPDIR": str(scratch)},
                stdin=streams.stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if streams.stderr else subprocess.STDOUT,
                pass_fds=[theirs.fileno(), *spec.descriptors],
                start_new_session=True,
            )
        with process:
            try:
                return _Supervisor(process, channel, streams, listener).run(start, stop)
            finally:
                kill_group(process)


class _Supervisor:
    def __init__(
        self,
        process: "subprocess.Popen[bytes]",
        channel: socket.socket,
        streams: Streams,
        listener: Listener,
    ) -> None:
        self._process, self._channel, self._listener = process, channel, listener
        pipes = ((process.stdout, streams.stdout), (process.stderr, streams.stderr))
        self._writers = {pipe.fileno(): write for pipe, write in pipes if pipe and write}
        self._most_bytes, self._printed = streams.most_bytes, 0
        self._received, self._ended = bytearray(), Ended()
        self._open = {*self._writers, channel.fileno()}

    def run(self, start: protocol.Start, stop: threading.Event) -> Ended:
        ended, deadline, next_look = self._ended, None, 0.0
        self._send(start)
        while self._open and not (ended.interrupted and ended.report):
            self._read(_LOOK_SECONDS)
            if (now := time.monotonic()) > next_look:
                next_look = now + _LOOK_SECONDS
                if not deadline and ((limit := self._limit_passed()) or stop.is_set()):
                    ended.death, ended.interrupted = limit, True
                    deadline = now + _SECONDS_TO_STOP
                    self._send(protocol.Stop())
                if deadline and now > deadline:
                    break
        if ended.interrupted:
            self._read(0)
            return ended
        while not has_exited(self._process.pid) and not stop.wait(_LOOK_SECONDS / 10):
            pass  # it has closed its descriptors
        kill_group(self._process)
        status = self._process.returncode
        ended.death = ended.death or Died("exit" if status >= 0 else "signal", abs(status))
        return ended

    def _limit_passed(self) -> Died | None:
        pid = self._process.pid
        if self._most_bytes and self._printed > self._most_bytes:
            return Died("output", self._most_bytes)
        if Usage.of(pid).resident > _MEMORY:
            return Died("memory", _MEMORY)
        excess = Footprint.of(pid, children=False).excess(_MEMORY)
        return Died(cast(Ending, excess[0]), excess[1]) if excess else None

    def _send(self, order: protocol.Order) -> None:
        with contextlib.suppress(OSError):
            self._channel.sendall(encode(order))

    def _read(self, seconds: float) -> None:
        waiting = select.poll()
        for descriptor in self._open:
            waiting.register(descriptor, select.POLLIN)
        for descriptor, _ in waiting.poll(1000 * seconds):
            data = b""
            with contextlib.suppress(ConnectionResetError):
                data = os.read(descriptor, 1 << 20)
            if not data:
                self._open.remove(descriptor)
            elif descriptor in self._writers:
                room = max(self._most_bytes - self._printed, 0) if self._most_bytes else None
                self._printed += len(data)
                self._writers[descriptor](data[:room])
            else:
                for news in self._messages(data):
                    self._hear(news)

    def _messages(self, data: bytes) -> Iterator[protocol.News]:
        self._received += data
        if len(self._received) > _MESSAGE_BYTES:
            raise _garbled()
        if b"\n" not in data:
            return
        *lines, self._received = self._received.split(b"\n")
        for line in lines:
            try:
                news = protocol.decode_news(line)
            except (ValueError, RecursionError):
                raise _garbled() from None
            yield news

    def _hear(self, news: protocol.News) -> None:
        ended = self._ended
        match news:
            case protocol.Progress():
                self._listener.progress(news)
            case protocol.Ran():
                self._send(protocol.Ends(self._listener.ends(news.operations)))
            case Died() if not ended.interrupted:
                ended.death = ended.death or news
            case CallReport():
                ended.report = ended.report or news
            case MissingSymbol():
                ended.missing = news.symbol
            case Trouble():
                raise JudgeError(f"The program could not be started: {news.reason}")


def _garbled() -> JudgeError:
    return JudgeError("The program wrote to one of the judge's file descriptors.")
