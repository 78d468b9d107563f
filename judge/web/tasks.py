"""Work that takes longer than a request. Pages start it, ask how far it is, and may cancel it."""

import contextvars
import logging
import secrets
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from django.http import Http404

from judge.errors import JudgeError, UsageError
from judge.grading.events import Event, OnEvent, Step
from judge.i18n import _
from judge.report.progress import event_words
from judge.sandbox.process import CancelledError
from judge.web.task_states import Cancelled, Failed, Running

Work = Callable[[OnEvent, threading.Event], object]

_AT_ONCE, _MOST_UNFINISHED, _MOST_FINISHED = 2, 8, 16
_WAIT_SECONDS = 0.2  # a request for a task's state returns sooner if the task ends

log = logging.getLogger(__name__)


@dataclass
class Task:
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    cancel: threading.Event = field(default_factory=threading.Event)
    finished: threading.Event = field(default_factory=threading.Event)
    event: Event | None = None  # the latest
    value: object = None  # it has this or an error, unless it was cancelled
    error: str | None = None

    def run(self, work: Work) -> None:
        try:
            if not self.cancel.is_set():
                self.value = work(lambda event: setattr(self, "event", event), self.cancel)
        except CancelledError:
            pass
        except (UsageError, JudgeError) as error:
            self.error = str(error)
        except Exception as error:
            log.exception("A task failed")
            self.error = _("Internal error: {error!r}. The terminal shows where.", error=error)
        finally:
            self.finished.set()


class Tasks:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(_AT_ONCE)
        self._preparing = ThreadPoolExecutor(1)
        self._preparation = Task()
        self._tasks: dict[str, Task] = {}
        self._lock = threading.Lock()

    def prepare(self, work: Work) -> None:
        """For work that others will need. If it fails, they meet the same error and report it."""
        self._preparing.submit(self._preparation.run, work)

    def start(self, work: Work) -> Task:
        with self._lock:
            finished = [task.id for task in self._tasks.values() if task.finished.is_set()]
            if len(self._tasks) - len(finished) >= _MOST_UNFINISHED:
                raise UsageError(
                    _(
                        "{most_unfinished} runs are waiting. Try again when one ends.",
                        most_unfinished=_MOST_UNFINISHED,
                    )
                )
            for old in finished[:-_MOST_FINISHED]:
                del self._tasks[old]
            task = Task()
            self._tasks[task.id] = task
        self._threads.submit(contextvars.copy_context().run, task.run, work)  # in its language
        return task

    def state(self, name: str) -> object:
        """What a finished task gave, or why there is no such thing. None if it is not known."""
        if (task := self._tasks.get(name)) is None:
            return None
        if not task.finished.wait(_WAIT_SECONDS):
            event = self._progress(task)
            share = event.done / event.total if event and event.total else None
            return Running(event_words(event) if event else _("Starting"), share)
        if task.error:
            return Failed(task.error)
        return Cancelled() if task.value is None else task.value

    def cancel(self, name: str) -> None:
        if (task := self._tasks.get(name)) is None:
            raise Http404
        task.cancel.set()

    def _progress(self, task: Task) -> Event | None:
        """While the simulator is being built, that is what every task waits for."""
        shared = None if self._preparation.finished.is_set() else self._preparation.event
        return shared if shared and shared.step is Step.BUILDING_SIMULATOR else task.event

    def close(self) -> None:
        with self._lock:
            for task in (self._preparation, *self._tasks.values()):
                task.cancel.set()
        self._threads.shutdown()
        self._preparing.shutdown()
