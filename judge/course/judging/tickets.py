"""A job as it travels to a worker, and what the worker does with it. There is no database here."""

import functools
import hashlib
import json
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from judge import __version__
from judge.errors import JudgeError, UsageError
from judge.files.cache import content_key, leased
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.revision import code_digest
from judge.grading.session import Session
from judge.i18n import ENGLISH, _, speaking
from judge.jobs.job import judge_for_points
from judge.jobs.session_process import Message
from judge.problem.catalogue import baseline, has_only_cost_record, is_without_answers
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.result import Result
from judge.toolchain.languages import language_of
from judge.toolchain.source import Source
from judge.translation.problem_texts import problem_file
from judge.web.orders import Order

_PROBLEM_BYTES = 8 << 20
_NOT_NEEDED = ("solutions", "images", "__pycache__", "spec.md", "zh_CN.po")
_ALSO_SHARED = (
    "result",
    "profiling",
    "report",
    "jobs",
    "learning",
    "web",
    "course",
    "i18n",
    "translation",
)

_What = Literal["started", "finished", "failed"]
_configuring = threading.Lock()


class Errand(Struct):
    """Work that gives a page's content, and no verdict."""

    order: Order
    source: Source
    prefix: str  # of the addresses in that content
    failing: str = ""  # the JSON of a Result whose failing case is to be used
    language: str = ENGLISH  # of that content


class News(Struct):
    """What a worker tells the server."""

    job: int
    fingerprint: str
    attempt: int
    what: _What
    worker: str
    basis: str
    outcome: str  # if it finished, JSON. If it failed, why


class Ticket(Struct):
    job: int
    fingerprint: str
    attempt: int
    alone: bool  # an earlier attempt failed, so no other job may run beside this one
    slug: str
    problem: dict[str, bytes]  # its files
    basis: str
    device: str
    source: Source
    seed: int = 0
    rules: Rules = Rules()
    errand: Errand | None = None

    def news(self, what: _What, worker: str, outcome: str = "") -> News:
        return News(self.job, self.fingerprint, self.attempt, what, worker, self.basis, outcome)


def encode(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=str).decode()


def decode(text: str | bytes, kind: Any) -> Any:
    return msgspec.json.decode(text, type=kind, dec_hook=lambda made, plain: made(plain))


@functools.cache
def judge_version() -> str:
    """A server and its workers must agree on this."""
    return f"{__version__}-{content_key([code_digest(), code_digest(parts=_ALSO_SHARED)])[:10]}"


def route(device: str, source: Source) -> str:
    """What a worker needs in order to run this source."""
    language = language_of(source).name
    return f"{device}.{language if language in ('triton', 'pycuda') else 'native'}"


def problem_files(problem: Problem) -> dict[str, bytes]:
    """Of the solutions, only the baseline travels."""
    paths = {str(file.relative_to(problem.folder)): file for file in _needed(problem.folder)}
    if problem.speed and not (has_only_cost_record(problem) or is_without_answers(problem)):
        for file in Source.load(baseline(problem)).origins.values():
            inside = file.resolve().is_relative_to(folder := baseline(problem).resolve().parent)
            name = file.resolve().relative_to(folder) if inside else file.name
            paths[f"solutions/accepted/{name}"] = file
    if sum(file.stat().st_size for file in paths.values()) > _PROBLEM_BYTES:
        raise UsageError(f"The files of {problem.slug} are larger than {_PROBLEM_BYTES >> 20} MiB.")
    return {name: file.read_bytes() for name, file in paths.items()}


def translation_files(problem: Problem, language: str) -> dict[str, bytes]:
    """Only an errand gets them, so that a new translation outdates no result."""
    file = problem_file(problem.folder, language)
    return {file.name: file.read_bytes()} if file.is_file() else {}


def _needed(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name not in _NOT_NEEDED and not path.name.startswith((".", "solution.")):
            yield from _needed(path) if path.is_dir() else [path]


def perform(session: Session, message: Message, cancel: threading.Event) -> Message:
    """Runs in a SessionProcess."""
    ticket: Ticket = decode(message["ticket"], Ticket)
    lease = leased("problems", _key(ticket), functools.partial(_unpack, ticket))
    problem = load_problem(lease.folder / "problems" / ticket.slug)
    if ticket.errand:
        with speaking(ticket.errand.language):
            return {"outcome": json.dumps(_run_errand(problem, ticket, ticket.errand, cancel))}
    request = JudgeRequest(
        ProblemId.of(problem), ticket.source, ticket.seed, ticket.device, ticket.rules
    )
    return {"outcome": judge_for_points(session, request, message["gpu"], cancel).to_json()}


def _key(ticket: Ticket) -> str:
    files = sorted(ticket.problem.items())
    return content_key([ticket.slug, *(f"{n} {hashlib.sha256(b).hexdigest()}" for n, b in files)])


def _unpack(ticket: Ticket, draft: Path) -> None:
    for name, content in ticket.problem.items():
        file = draft / "problems" / ticket.slug / name
        if not file.resolve().is_relative_to(draft.resolve()):
            raise JudgeError("A job names a file outside its problem's folder.")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _run_errand(
    problem: Problem, ticket: Ticket, errand: Errand, cancel: threading.Event
) -> dict[str, Any]:
    """`error` is for the student. `trouble` may quote a private file, so it is for staff."""
    from judge.web import server
    from judge.web.orders import work_for
    from judge.web.reports import report
    from judge.web.responses import PREFIX

    with _configuring:
        server.configure()
    PREFIX.set(errand.prefix)
    failing = (
        Result.from_dict(json.loads(errand.failing)).counterexample if errand.failing else None
    )
    try:
        work = work_for(problem, errand.order, errand.source, ticket.device, failing)
        return {"report": report(problem, str(ticket.job), work(lambda _: None, cancel))}
    except UsageError as error:
        if str(problem.folder) in str(error):
            return {"trouble": str(error), "error": _("These values are not a valid input.")}
        return {"error": str(error)}
    except JudgeError as error:
        return {"trouble": str(error)}
