"""Judging a file in the one session that all the tests of a process share."""

import atexit
from pathlib import Path

from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session
from judge.problem.catalogue import find_problem
from judge.problem.model import Problem
from judge.problem.solution_files import default_file
from judge.toolchain.source import Source

SESSION = Session()
atexit.register(SESSION.close)


def request_for(
    problem, file=None, *, device="auto", seed=1, include=(), within=None, musa_card=None, **rules
):
    """The full-size cases take seconds, so they run only in tests that ask for them."""
    problem = problem if isinstance(problem, Problem) else find_problem(problem)
    source = Source.load(Path(file or default_file(problem)), include, within)
    rules = Rules(**{"full_size": False, **rules})
    return JudgeRequest(ProblemId.of(problem), source, seed, device, rules, musa_card)


def submit(problem, file=None, **options):
    return SESSION.judge(request_for(problem, file, **options))
