"""One learner's problems, files, history and judging. A problem's pages use nothing else."""

import abc
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any, Protocol

from judge.errors import UsageError
from judge.i18n import _
from judge.learning import editing
from judge.learning.hints import HintSet
from judge.learning.history import Attempt
from judge.problem.catalogue import Entry
from judge.problem.explanation import explained
from judge.problem.model import Problem
from judge.result import Result
from judge.toolchain.source import Source
from judge.web.orders import Order
from judge.web.task_states import Cancelled, Failed, Running

Report = dict[str, Any]  # HTML, and the data that a page's script needs


@dataclass(frozen=True)
class Judged:
    number: int | None  # in the history, unless it was not recorded
    result: Result
    submitted: bool  # or only tested
    source: Source | None


TaskState = Running | Failed | Cancelled | Judged | Report


class KeptText(Protocol):
    """Code that the editor replaced."""

    @property
    def name(self) -> str: ...
    @property
    def time(self) -> str: ...
    @property
    def reason(self) -> str: ...
    @property
    def language(self) -> str: ...
    @property
    def text(self) -> str: ...


class Desk(abc.ABC):
    """A method raises Http404 for a problem, an attempt or a task that is not this learner's."""

    warnings: Sequence[str] = ()
    shows_seeds = True
    may_look_early = True  # at the explanation of an unsolved problem
    zone: tzinfo | None = None  # of the times that pages show; None is the machine's
    scope = ""  # keeps what a browser stores for this desk apart from that of others

    @abc.abstractmethod
    def problem(self, slug: str) -> Problem: ...

    def entry(self, problem: Problem) -> Entry | None:
        return None

    def following(self) -> tuple[str, str] | None:
        """The slug and the title of the problem to solve next."""
        return None

    def languages(self, problem: Problem) -> list[str]:
        return editing.languages(problem)

    def language(self, problem: Problem, wanted: str | None) -> str:
        """With no wish, that of the newest solution."""
        if wanted and wanted not in self.languages(problem):
            raise UsageError(
                _("{slug} cannot be solved in {wanted}.", slug=problem.slug, wanted=wanted)
            )
        return wanted or self.newest_language(problem)

    @abc.abstractmethod
    def newest_language(self, problem: Problem) -> str: ...

    @abc.abstractmethod
    def document(self, problem: Problem, language: str) -> editing.Document: ...

    @abc.abstractmethod
    def save(self, problem: Problem, language: str, text: str, revision: str) -> editing.Document:
        """Raises ConflictError unless the document is at `revision`, or already has this text."""

    @abc.abstractmethod
    def source(self, problem: Problem, language: str) -> Source: ...

    def replace(self, problem: Problem, language: str, text: str, reason: str) -> None:
        """What the file held goes to the backups."""
        current = self.document(problem, language)
        if current.exists and current.text != text:
            self.back_up(problem, language, current.text, reason)
        self.save(problem, language, text, current.revision)

    @abc.abstractmethod
    def back_up(self, problem: Problem, language: str, text: str, reason: str) -> None: ...

    @abc.abstractmethod
    def backups(self, problem: Problem) -> Sequence[KeptText]:
        """Oldest first."""

    @abc.abstractmethod
    def hints_shown(self, hints: HintSet) -> int: ...

    @abc.abstractmethod
    def next_hint(self, hints: HintSet) -> int:
        """Count one more hint as shown, and return how many have been shown."""

    def explained(self, problem: Problem) -> Problem | None:
        """The problem whose model answers this learner may see, once they have solved it."""
        return explained(problem)

    def opened(self, problem: Problem, *, early: bool) -> Problem | None:
        """That problem, if they may see its answers now. `early` asks for them unsolved."""
        solved = any(attempt.solves for attempt in self.attempts(problem))
        return self.explained(problem) if solved or (early and self.may_look_early) else None

    @abc.abstractmethod
    def attempts(self, problem: Problem) -> list[Attempt]:
        """Oldest first."""

    @abc.abstractmethod
    def attempt(self, problem: Problem, number: int) -> Judged: ...

    @abc.abstractmethod
    def last_failure(self, problem: Problem) -> int | None:
        """The number of the newest attempt that holds a failing case."""

    @abc.abstractmethod
    def start(self, problem: Problem, order: Order, source: Source) -> str:
        """Start a task, and return its name."""

    @abc.abstractmethod
    def state(self, problem: Problem, name: str) -> TaskState | None:
        """None if the task is not known, as after a restart."""

    @abc.abstractmethod
    def cancel(self, problem: Problem, name: str) -> None: ...
