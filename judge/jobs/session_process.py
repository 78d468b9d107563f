"""A Session in a process of its own, which has its own GIL and can crash alone.

Requests and replies are lines of JSON. The process ends when its standard input does.
"""

import contextlib
import itertools
import json
import logging
import os
import pkgutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent import futures
from typing import Any, Self

from judge.errors import JudgeError, UsageError
from judge.grading.request import JudgeRequest
from judge.grading.session import Session
from judge.jobs.tuning import tune_for_many_jobs
from judge.result import Result
from judge.sandbox.process import CancelledError

_START = (
    "import json, sys; sys.path[:] = json.loads(sys.argv[1]); "
    "from judge.jobs.session_process import serve; serve(*map(int, sys.argv[2:]))"
)
_LOOK_SECONDS, _SECONDS_TO_END = 0.1, 20

Message = dict[str, Any]
Work = Callable[[Session, Message, threading.Event], Message]

log = logging.getLogger(__name__)


class ProcessEndedError(JudgeError):
    pass


class SessionProcess:
    """Many threads may use one. It starts at the first request, and again after a crash."""

    def __init__(self, sessions: int = 1) -> None:
        """`sessions` share this machine's memory."""
        self._sessions, self._numbers, self._lock = sessions, itertools.count(), threading.Lock()
        self._child: _Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            child, self._child = self._child, None
        if child:
            child.close()

    def judge(
        self, request: JudgeRequest, *, cancel: threading.Event | None = None, gpu: int = 0
    ) -> Result:
        return Result.from_dict(
            self.call(_judge, {"request": request.to_dict(), "gpu": gpu}, cancel)
        )

    def call(self, work: Work, message: Message, cancel: threading.Event | None = None) -> Message:
        """Run a module's function there. Raises ProcessEndedError if the process ends first."""
        with self._lock:
            if self._child is None or self._child.has_ended:
                self._child = _Child(self._sessions)
            child, number = self._child, next(self._numbers)
        waiting = child.ask(number, {"work": f"{work.__module__}:{work.__name__}", "with": message})
        while not futures.wait([waiting], _LOOK_SECONDS).done:
            if cancel and cancel.is_set():
                child.send({"number": number})
                raise CancelledError
        reply = waiting.result()
        if "value" in reply:
            return dict(reply["value"])
        raise UsageError(reply["usage"]) if "usage" in reply else JudgeError(reply["failure"])


class _Child:
    def __init__(self, sessions: int) -> None:
        self.has_ended, self._lock, self._writing = False, threading.Lock(), threading.Lock()
        self._waiting: dict[int, futures.Future[Message]] = {}
        settings = json.dumps(sys.path), str(sessions), str(log.getEffectiveLevel())
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _START, *settings],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for the parent to act on
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def ask(self, number: int, message: Message) -> futures.Future[Message]:
        reply = futures.Future[Message]()
        with self._lock:
            if self.has_ended:
                raise self._ended()
            self._waiting[number] = reply
        self.send({"number": number, **message})
        return reply

    def send(self, message: Message) -> None:
        assert self._process.stdin is not None
        with self._writing, contextlib.suppress(OSError, ValueError):  # the reader sees the end
            self._process.stdin.write(json.dumps(message).encode() + b"\n")
            self._process.stdin.flush()

    def close(self) -> None:
        self._close_input()
        self._reader.join(_SECONDS_TO_END)
        self._process.kill()

    def _close_input(self) -> None:
        assert self._process.stdin is not None
        with self._writing, contextlib.suppress(OSError):
            self._process.stdin.close()

    def _read(self) -> None:
        assert self._process.stdout is not None
        with self._process.stdout as lines, contextlib.suppress(ValueError):  # a line was cut
            for line in lines:
                reply = json.loads(line)
                with self._lock:
                    self._waiting.pop(reply["number"]).set_result(reply)
        self._process.wait()
        self._close_input()
        with self._lock:
            self.has_ended = True
            for waiting in self._waiting.values():
                waiting.set_exception(self._ended())

    def _ended(self) -> ProcessEndedError:
        status = self._process.returncode
        how = f"signal {-status}" if status < 0 else f"status {status}"
        return ProcessEndedError(f"The process that was judging this ended with {how}.")


def _judge(session: Session, message: Message, cancel: threading.Event) -> Message:
    request = JudgeRequest.from_dict(message["request"])
    return session.judge(request, cancel=cancel, gpu=message["gpu"]).to_dict()


def serve(sessions: int, log_level: int) -> None:
    """A message with no work cancels the one that had its number."""
    tune_for_many_jobs()
    if log_level <= logging.INFO:
        logging.basicConfig(level=log_level, format="%(asctime)s %(message)s")
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # the parent gets it too, and closes our input
    replies, writing = os.fdopen(os.dup(1), "wb"), threading.Lock()
    os.dup2(2, 1)  # a reference may print
    running: dict[int, threading.Event] = {}

    def answer(message: Message) -> None:
        number = message["number"]
        try:
            work: Work = pkgutil.resolve_name(message["work"])
            reply: Message = {"value": work(session, message["with"], running[number])}
        except UsageError as error:
            reply = {"usage": str(error)}
        except Exception as error:
            if not isinstance(error, CancelledError):
                log.exception("The judge failed on a request")
            reply = {"failure": repr(error)}
        del running[number]
        with writing, contextlib.suppress(OSError):
            replies.write(json.dumps({"number": number, **reply}).encode() + b"\n")
            replies.flush()

    with Session(among=sessions) as session, futures.ThreadPoolExecutor(256) as threads:
        with contextlib.suppress(ValueError):  # the parent was killed in the middle of a line
            for line in sys.stdin.buffer:
                if "work" in (message := json.loads(line)):
                    running[message["number"]] = threading.Event()
                    threads.submit(answer, message)
                elif cancel := running.get(message["number"]):
                    cancel.set()
        for cancel in list(running.values()):
            cancel.set()
    os._exit(0)  # do not wait for threads that compute answers we no longer need
