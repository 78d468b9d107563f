"""Judging a learner's file and recording the attempt, for the command line and the web app."""

import dataclasses
import os
import threading

from judge.grading.events import OnEvent
from judge.grading.request import JudgeRequest
from judge.grading.session import Session
from judge.learning.history import History
from judge.problem.case_spec import spec_of
from judge.result import Kind, Result


def judge_attempt(
    session: Session,
    history: History,
    request: JudgeRequest,
    on_event: OnEvent,
    cancel: threading.Event | None = None,
    *,
    exact: bool = False,
) -> tuple[int | None, Result]:
    """The attempt's number, unless it was not recorded, and its result.

    Cases that failed earlier go first, unless this is to be an `exact` repeat of some run.
    """
    earlier = [] if exact else history.failing_cases(request.problem.slug, request.problem.digest)
    request = dataclasses.replace(request, first=tuple(map(spec_of, earlier)))
    result = session.judge(request, on_event, cancel)
    if is_untouched(result):
        return None, result
    recorded = dataclasses.replace(result, file=os.path.abspath(result.file))
    command = "submit" if request.rules.speed else "test"
    return history.record(recorded, command, request.source), result


def is_untouched(result: Result) -> bool:
    return any(finding.kind == Kind.UNTOUCHED_STARTER for finding in result.findings)
