"""One learner's problems, files, history and judging. The pages use nothing else.

This desk keeps them in a workspace, which it shares with the command line.
"""

import contextlib
import functools
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from django.http import Http404

from judge.errors import JudgeError, UsageError
from judge.grading.background import in_background
from judge.grading.events import OnEvent
from judge.grading.request import JudgeRequest, ProblemId, Rules, random_seed
from judge.grading.scope import Scope
from judge.grading.session import Session
from judge.learning import editing
from judge.learning.attempts import judge_attempt
from judge.learning.backups import Backups
from judge.learning.history import History
from judge.learning.workspace import state_folder
from judge.problem.catalogue import Catalogue
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.result import Result
from judge.runner.targets import choose_targets
from judge.toolchain.source import Source
from judge.web.tasks import Tasks


@dataclass(frozen=True)
class Judged:
    number: int | None  # in the history, unless it was not recorded
    result: Result
    submitted: bool  # or only tested
    source: Source | None


class Desk:
    def __init__(self, root: Path, device: str) -> None:
        self.root, self.device = root, device
        self.warnings: list[str] = []
        self.history = History(state_folder(root), self.warnings.append)
        self.backups = Backups(state_folder(root))
        self.tasks = Tasks()
        self._session = Session()
        self._seed = random_seed()  # only one, so that each attempt reuses the cases

    def close(self) -> None:
        self.tasks.close()
        self._session.close()

    def warm_up(self) -> None:
        """Read the problems and build the simulator while the learner reads the first page."""

        def open_worker(on_event: OnEvent, cancel: threading.Event) -> None:
            problem = self.problem(next(iter(self.catalogue.entries)))
            with Scope(on_event, cancel) as scope:
                scope.runner(choose_targets("sim").main.backend, problem, 0).result()

        in_background(self.titles)
        self.tasks.prepare(open_worker)

    @property
    def catalogue(self) -> Catalogue:
        return _catalogue(self.root, _stamps(self.root, ["problems.yaml"]))

    def problem(self, slug: str) -> Problem:
        if slug not in (catalogue := self.catalogue).entries:
            raise Http404
        return _loaded(catalogue.folder(slug))

    def titles(self) -> dict[str, str]:
        """A damaged problem goes by its slug, and its own page says what is wrong."""
        catalogue = self.catalogue
        titles = {slug: slug for slug in catalogue.entries}
        for slug in titles:
            with contextlib.suppress(UsageError, JudgeError):
                titles[slug] = _loaded(catalogue.folder(slug)).title
        return titles

    def language(self, problem: Problem, wanted: str | None) -> str:
        """With no wish, that of the newest solution."""
        if not wanted:
            return editing.current_language(problem)
        if wanted not in editing.languages(problem):
            raise UsageError(f"{problem.slug} cannot be solved in {wanted}.")
        return wanted

    def document(self, problem: Problem, language: str) -> editing.Document:
        return editing.open_document(problem, language)

    def save(self, problem: Problem, language: str, text: str, revision: str) -> editing.Document:
        return editing.save_document(problem, language, text, revision)

    def replace(self, problem: Problem, language: str, text: str, reason: str) -> None:
        """What the file held goes to the backups."""
        current = self.document(problem, language)
        if current.exists and current.text != text:
            self.backups.keep(problem.slug, language, current.text, reason)
        self.save(problem, language, text, current.revision).path.touch()  # it is now the newest

    def source(self, problem: Problem, language: str) -> Source:
        document = self.document(problem, language)
        if not document.exists:
            document = self.save(problem, language, document.text, document.revision)
        return Source.load(document.path)

    def judge(
        self,
        problem: Problem,
        source: Source,
        speed: bool,
        on_event: OnEvent,
        cancel: threading.Event,
    ) -> Judged:
        rules = Rules(speed=speed, libraries=problem.libraries)
        request = JudgeRequest(ProblemId.of(problem), source, self._seed, self.device, rules)
        number, result = judge_attempt(self._session, self.history, request, on_event, cancel)
        return Judged(number, result, speed, source)

    def attempt(self, problem: Problem, number: int) -> Judged:
        listed = next((a for a in self.history.attempts(problem.slug) if a.id == number), None)
        if listed is None:
            raise Http404
        if (result := self.history.result(number)) is None:
            raise UsageError(f"The record of attempt {number} is damaged.")
        return Judged(number, result, listed.command == "submit", self.history.source(result))


def _loaded(folder: Path) -> Problem:
    return _problem(folder, _stamps(folder, ["problem.yaml", "reference.py", "harness.py"]))


def _stamps(folder: Path, names: Sequence[str]) -> tuple[int, ...]:
    return tuple((folder / name).stat().st_mtime_ns for name in names if (folder / name).exists())


@functools.lru_cache(4)
def _catalogue(root: Path, stamps: object) -> Catalogue:
    return Catalogue.load(root)


@functools.lru_cache(1024)
def _problem(folder: Path, stamps: object) -> Problem:
    return load_problem(folder)
