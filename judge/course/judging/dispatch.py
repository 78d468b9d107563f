"""What the server needs from whatever runs its jobs."""

import logging
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from django.db import close_old_connections

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class WorkerInfo:
    name: str
    routes: Sequence[str]
    places: int
    other_version: str = ""  # if it has one, it takes no jobs


class Dispatcher(Protocol):
    def start(self) -> None:
        """Whatever has no outcome is queued again."""

    def wake(self) -> None:
        """There may be new work."""

    def workers(self) -> list[WorkerInfo]:
        """Raises JudgeError if they cannot be asked."""

    def close(self) -> None: ...


def keep_doing(step: Callable[[], object], stop: threading.Event) -> threading.Thread:
    """Repeat `step` in a new thread. An error, as when the database restarts, only delays it."""

    def repeat() -> None:
        while not stop.is_set():
            try:
                step()
            except Exception:
                if not stop.is_set():
                    log.exception("A background step failed, and will be tried again")
                close_old_connections()
                stop.wait(2)

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    return thread
