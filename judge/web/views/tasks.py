"""Starting, following and cancelling the work behind Run, Test, Submit and the other tabs."""

import dataclasses
import functools
import os
from pathlib import Path
from typing import Literal

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe
from msgspec import Struct

from judge.errors import UsageError
from judge.grading.single import run_once
from judge.learning.tracing import check_size, trace_case
from judge.learning.values import stored_case, typed_case
from judge.problem.case import Case
from judge.problem.model import Problem
from judge.profiling import profiler
from judge.profiling.assembly import assembly
from judge.profiling.profile import Profile
from judge.report.profile_page import profile_page
from judge.report.progress import event_words
from judge.toolchain.source import Source
from judge.web.desk import Desk
from judge.web.responses import body_of, desk_of, failure, url
from judge.web.tasks import Task, Work
from judge.web.views.reports import report

_WAIT_SECONDS = 0.2  # a request for a task's state returns sooner if the task ends
_MOST_TYPED = 100_000  # characters
_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


class _Order(Struct):
    kind: Literal["run", "test", "submit", "trace", "profile", "sass", "ptx"]
    language: str = ""
    values: str = ""  # the learner's own, for run and trace
    attempt: int | None = None  # whose failing case to use instead
    as_attempted: bool = False  # with the code of that attempt, and not the present file


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    task = desk.tasks.start(_work(desk, desk.problem(slug), body_of(request, _Order)))
    return JsonResponse({"url": url("task", slug, task.id)})


@require_safe
def state(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    desk = desk_of(request)
    if (task := desk.tasks.find(name)) is None:
        return failure(request, "This run is gone", "The server has restarted. Run it again.", 404)
    if not task.finished.wait(_WAIT_SECONDS):
        event = desk.tasks.progress(task)
        words = event_words(event) if event else "Starting"
        share = event.done / event.total if event and event.total else None
        return JsonResponse({"state": "running", "words": words, "share": share})
    if task.error:
        return JsonResponse({"state": "failed", "error": task.error})
    if task.value is None:
        return JsonResponse({"state": "cancelled"})
    return JsonResponse({"state": "done", **report(desk, desk.problem(slug), task)})


@require_POST
def cancel(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    _task(request, name).cancel.set()
    return JsonResponse({})


@require_safe
def profile_report(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    """The page that `judge profile --html` writes."""
    if not isinstance(found := _task(request, name).value, Profile):
        raise Http404
    return HttpResponse(profile_page(found), headers={"Content-Security-Policy": _REPORT_POLICY})


def _task(request: HttpRequest, name: str) -> Task:
    if (task := desk_of(request).tasks.find(name)) is None:
        raise Http404
    return task


def _work(desk: Desk, problem: Problem, order: _Order) -> Work:
    """The source is read now, so that later edits do not change what runs."""
    stored = (
        desk.attempt(problem, order.attempt).source
        if order.attempt and order.as_attempted
        else None
    )
    source = stored or desk.source(problem, desk.language(problem, order.language))
    match order.kind:
        case "run":
            return functools.partial(run_once, _case(desk, problem, order), source, desk.device)
        case "trace":
            return functools.partial(trace_case, _case(desk, problem, order), source)
        case "test" | "submit":
            return functools.partial(desk.judge, problem, source, order.kind == "submit")
        case "profile":
            return functools.partial(profiler.profile, problem, _named_briefly(source), desk.device)
        case "sass" | "ptx":
            return functools.partial(
                assembly, problem, source, desk.device, ptx=order.kind == "ptx"
            )


def _named_briefly(source: Source) -> Source:
    folder = source.path.parent
    origins = {name: Path(os.path.relpath(path, folder)) for name, path in source.origins.items()}
    return dataclasses.replace(source, path=Path(source.path.name), origins=origins)


def _case(desk: Desk, problem: Problem, order: _Order) -> Case:
    if order.attempt is None:
        if len(order.values) > _MOST_TYPED:
            raise UsageError(f"The values are longer than the limit of {_MOST_TYPED:,} characters.")
        return typed_case(problem, [order.values])
    if (example := desk.attempt(problem, order.attempt).result.counterexample) is None:
        raise UsageError(f"Attempt {order.attempt} left no failing case.")
    check_size(problem, example.sizes)
    return stored_case(problem, example)
