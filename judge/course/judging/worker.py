"""Running tickets on this machine, for the server itself or for a broker's worker."""

import contextlib
import queue
import socket
import threading
from collections.abc import Callable, Iterator

from judge.course.judging.tickets import News, Ticket, encode, perform
from judge.errors import JudgeError, UsageError
from judge.jobs.session_process import SessionProcess
from judge.jobs.slots import JOBS_FOR_A_SESSION, slots
from judge.problem.catalogue import built_in_root
from judge.problem.loading import load_problem
from judge.runner.targets import choose_backend
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.toolchain.python import missing_extra

_TYPICAL = "matrix_transpose"  # jobs at once must have room on the GPU for this problem


class Worker:
    def __init__(self, jobs: int | None = None, name: str | None = None) -> None:
        """Raises UsageError unless the whole sandbox works here."""
        if not (isolation := probe_isolation()).complete:
            raise UsageError(
                "This machine takes no jobs, because its sandbox is not complete. "
                f"{describe_isolation(isolation)}"
            )
        self.name = name or socket.gethostname()
        device = choose_backend("auto").device.kind
        self.routes = _routes(device)
        gpus = sorted(slots([load_problem(built_in_root() / "problems" / _TYPICAL)], device, jobs))
        self.count, count = len(gpus), -(-len(gpus) // JOBS_FOR_A_SESSION)
        self._sessions = [SessionProcess(count) for _ in range(count)]
        self._free: queue.LifoQueue[tuple[SessionProcess, int]] = queue.LifoQueue()
        for at, gpu in enumerate(gpus):
            self._free.put((self._sessions[at * count // len(gpus)], gpu))
        self._taking, self.stopping = threading.Lock(), threading.Event()

    def close(self) -> None:
        self.stopping.set()
        for session in self._sessions:
            session.close()

    def run(self, ticket: Ticket, tell: Callable[[News], None]) -> None:
        """Raises CancelledError if the worker is closed first."""
        with self._place(ticket.alone) as (session, gpu):
            tell(ticket.news("started", self.name))
            try:
                done = session.call(perform, {"ticket": encode(ticket), "gpu": gpu}, self.stopping)
                news = ticket.news("finished", self.name, done["outcome"])
            except (JudgeError, UsageError) as error:
                news = ticket.news("failed", self.name, ascii(str(error))[1:-1])
        if news.what == "finished" or not self.stopping.is_set():
            tell(news)

    @contextlib.contextmanager
    def _place(self, alone: bool) -> Iterator[tuple[SessionProcess, int]]:
        """A job that may have ended a worker takes every place, so that no other gets the blame."""
        with self._taking:
            taken = [self._free.get() for _ in range(self.count if alone else 1)]
        try:
            yield taken[0]
        finally:
            for place in taken:
                self._free.put(place)


def _routes(device: str) -> list[str]:
    devices = dict.fromkeys(["sim", device])
    if device == "cuda" and not missing_extra("pycuda"):
        devices["pycuda"] = None
    routes = [f"{name}.native" for name in devices]
    if not missing_extra("triton"):
        routes += [f"{name}.triton" for name in devices if name != "musa"]
    return routes + [f"{name}.pycuda" for name in ("cuda", "pycuda") if "pycuda" in devices]
