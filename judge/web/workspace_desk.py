"""The desk of `judge serve`. It keeps everything in a workspace, shared with the command line."""

import contextlib
import functools
import threading
from collections.abc import Sequence
from pathlib import Path

from django.http import Http404

from judge.errors import JudgeError, UsageError
from judge.grading.background import in_background
from judge.grading.events import OnEvent
from judge.grading.request import JudgeRequest, ProblemId, Rules, random_seed
from judge.grading.scope import Scope
from judge.grading.session import Session
from judge.i18n import _
from judge.learning import editing
from judge.learning.attempts import judge_attempt
from judge.learning.backups import Backup, Backups
from judge.learning.course import next_problem, progress_by_problem
from judge.learning.hints import HintSet
from judge.learning.history import Attempt, History
from judge.learning.playground import Playground
from judge.learning.workspace import state_folder
from judge.problem.catalogue import Catalogue, Entry
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.runner.targets import choose_targets
from judge.toolchain.source import Source
from judge.translation.problem_texts import problem_title
from judge.web.desk import Desk, Judged, TaskState
from judge.web.orders import Order, failing_case, work_for
from judge.web.reports import report
from judge.web.task_states import Cancelled, Failed, Running
from judge.web.tasks import Tasks, Work


class WorkspaceDesk(Desk):
    def __init__(self, root: Path, device: str) -> None:
        self.root, self.device = root, device
        self.warnings = warnings = list[str]()
        self.history = History(state_folder(root), warnings.append)
        self._backups = Backups(state_folder(root))
        self.tasks, self.playground = Tasks(), Playground(root)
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
                titles[slug] = problem_title(_loaded(catalogue.folder(slug)))
        return titles

    def entry(self, problem: Problem) -> Entry:
        return self.catalogue.entries[problem.slug]

    def following(self) -> tuple[str, str] | None:
        slug = next_problem(self.catalogue, progress_by_problem(self.history.attempts()))
        return (slug, self.titles()[slug]) if slug else None

    def newest_language(self, problem: Problem) -> str:
        return editing.usual_language(problem, self.history)

    def document(self, problem: Problem, language: str) -> editing.Document:
        return editing.open_document(problem, language)

    def save(self, problem: Problem, language: str, text: str, revision: str) -> editing.Document:
        return editing.save_document(problem, language, text, revision)

    def replace(self, problem: Problem, language: str, text: str, reason: str) -> None:
        super().replace(problem, language, text, reason)
        self.document(problem, language).path.touch()  # it is now the newest

    def back_up(self, problem: Problem, language: str, text: str, reason: str) -> None:
        self._backups.keep(problem.slug, language, text, reason)

    def backups(self, problem: Problem) -> list[Backup]:
        return self._backups.of(problem.slug)

    def hints_shown(self, hints: HintSet) -> int:
        return self.history.hints_shown(hints.key)

    def next_hint(self, hints: HintSet) -> int:
        return self.history.next_hint(hints.key)

    def attempts(self, problem: Problem) -> list[Attempt]:
        return self.history.attempts(problem.slug)

    def last_failure(self, problem: Problem) -> int | None:
        return next((number for number, _ in self.history.failures(problem.slug)), None)

    def start(self, problem: Problem, order: Order, source: Source) -> str:
        if order.is_judged:
            work: Work = functools.partial(self._judge, problem, source, order.kind == "submit")
        else:
            number = order.attempt
            failing = (
                failing_case(problem, number, self.attempt(problem, number).result)
                if number is not None
                else None
            )
            work = work_for(problem, order, source, self.device, failing)
        return self.tasks.start(work).id

    def state(self, problem: Problem, name: str) -> TaskState | None:
        found = self.tasks.state(name)
        if found is None or isinstance(found, Running | Failed | Cancelled | Judged):
            return found
        return report(problem, name, found)

    def cancel(self, problem: Problem, name: str) -> None:
        self.tasks.cancel(name)

    def source(self, problem: Problem, language: str) -> Source:
        document = self.document(problem, language)
        if not document.exists:
            document = self.save(problem, language, document.text, document.revision)
        return Source.load(document.path)

    def _judge(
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
            raise UsageError(_("The record of attempt {number} is damaged.", number=number))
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
