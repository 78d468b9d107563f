"""A problem proves itself: its example, its check, its starters and its filed solutions."""

import math
import os
import shlex
import threading
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from judge.authoring.definition import complaints, solution_files
from judge.errors import GpuUnusableError, JudgeError
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session
from judge.problem.model import Problem
from judge.problem.solution_files import starters
from judge.result import Finding, Kind, Result, Verdict
from judge.result.wording import ratio_words, sentence
from judge.runner.targets import choose_backend, choose_targets, suited
from judge.toolchain.languages import language_of
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Check:
    problem: str
    subject: str
    passed: bool
    detail: str = ""
    skipped: bool = False  # it could not be tried on this machine, and so has not passed


@dataclass(frozen=True)
class Expectation:
    """What judging one file must give."""

    problem: Problem
    file: Path
    verdict: Verdict | None  # None for a starter, which must compile and fail
    tier: str | None = None

    def check(
        self,
        device: str,
        seed: int,
        session: Session,
        cancel: threading.Event | None = None,
        *,
        quick: bool = False,
    ) -> Check:
        """If `quick`, a file that must pass every case is not run on the full-size ones."""
        name = f"{self.verdict}/{self.file.name}" if self.verdict else self.file.name
        source = Source.load(self.file)
        if obstacle := self._obstacle(source, device):
            return Check(self.problem.slug, name, False, obstacle, skipped=True)
        correct = self.verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW)
        rules = Rules(full_size=not (quick and correct))
        request = JudgeRequest(ProblemId.of(self.problem), source, seed, device, rules)
        result = session.judge(request, cancel=cancel)
        subject = f"{name}, seed {seed}"
        if result.verdict is Verdict.UNSUPPORTED and result.findings[0].kind == Kind.NEEDS_GPU:
            needed = self.problem.architecture
            reason = f"it needs a {needed.family} GPU" if needed else "it needs a GPU"
            return Check(self.problem.slug, subject, False, reason, skipped=True)
        met = self._met(result)
        short = [found.message for found in result.findings if _stops_short(found)]
        if met and short and rules.full_size and (self.tier or self.file.name == "baseline.cu"):
            return Check(self.problem.slug, subject, False, f"It must reach the limits. {short[0]}")
        detail = summary(result) if met else sentence(summary(result)) + self._advice(result)
        return Check(self.problem.slug, subject, met, detail)

    def _obstacle(self, source: Source, device: str) -> str | None:
        """Why this machine cannot give the file its verdict, if it cannot."""
        if source.language != "python":
            return _lacking(self.problem, device, source)
        try:
            target = choose_targets(device, language_of(source)).main
            target.versions()
        except JudgeError as error:
            return str(error)
        needs_gpu = self.verdict is Verdict.TOO_SLOW and not target.backend.gpu
        return "Its speed needs a GPU." if needs_gpu else None

    def _advice(self, result: Result) -> str:
        advice = (
            f" It should reach tier {self.tier}, and no more." if self.tier and result.speed else ""
        )
        if self.verdict is None:
            advice = " A starter must compile and fail."
        wrong = result.counterexample and result.counterexample.mismatch
        if (
            wrong
            and isinstance(wrong.got, float)
            and math.isclose(wrong.got, wrong.expected, rel_tol=1e-4)
        ):
            advice = " If that is only rounding, return a bound from judge.problem.tolerance."
        words = ["judge", "submit", self.problem.folder, self.file, "--seed", result.seed]
        return f"{advice} See: {shlex.join(map(str, words))}"

    def _met(self, result: Result) -> bool:
        if self.verdict is None:
            if self.problem.slow_starter:
                return result.verdict is Verdict.TOO_SLOW
            passing = Verdict.ACCEPTED, Verdict.TOO_SLOW
            failed = result.verdict not in (*passing, Verdict.COMPILE_ERROR)
            return failed and result.verdict.decided
        if self.tier and (result.speed is None or result.speed.tier != self.tier):
            return False
        return result.verdict is self.verdict


def _stops_short(found: Finding) -> bool:
    saw_no_answers = (found.kind, found.variant) == (Kind.CHECKS_SKIPPED, "values")
    return saw_no_answers or found.kind == Kind.NOT_REACHED


def _lacking(problem: Problem, device: str, source: Source) -> str | None:
    """What the GPU lacks for the problem. With `auto`, the simulator takes over instead."""
    if device in ("auto", "sim"):
        return None
    try:
        suited(choose_targets(device, language_of(source)), problem)
    except GpuUnusableError as error:
        return str(error)
    return None


def summary(result: Result) -> str:
    if speed := result.speed:
        return f"{result.verdict}, ratio {ratio_words(speed.ratio)}, tier {speed.tier or 'none'}"
    reason = f": {result.findings[0].message}" if result.verdict is not Verdict.ACCEPTED else ""
    return f"{result.verdict}{reason}"


def expectations(problem: Problem) -> list[Expectation]:
    tiers = {tier.witness: tier.name for tier in problem.speed.tiers} if problem.speed else {}
    expected = [Expectation(problem, starter, None) for starter in starters(problem)]
    for verdict in Verdict:
        for file in solution_files(problem, verdict):
            tier = tiers.get(file.name) if verdict is Verdict.ACCEPTED else None
            expected.append(Expectation(problem, file, verdict, tier))
    return expected


def check_definition(problem: Problem, *, quick: bool = False) -> list[Check]:
    found = complaints(problem, quick=quick).items()
    return [Check(problem.slug, subject, not text, text) for subject, text in found]


def verify_problems(
    problems: Iterable[Problem],
    device: str,
    seeds: Sequence[int],
    jobs: int | None = None,
    *,
    quick: bool = False,
) -> Iterator[Check]:
    """Every check, in order, as it is decided."""
    choose_backend(device).versions()  # a missing compiler is one error, not one for each file
    jobs = jobs or min(len(os.sched_getaffinity(0)), 8)
    for problem in problems:
        yield from check_definition(problem, quick=quick)
        for seed in seeds:
            yield from _judge_files(problem, device, seed, jobs, quick)


def _judge_files(
    problem: Problem, device: str, seed: int, jobs: int, quick: bool
) -> Iterator[Check]:
    """They share one set of cases, and on a GPU one staged baseline."""
    cancel = threading.Event()
    with Session() as session, ThreadPoolExecutor(jobs) as pool:
        try:
            expected = expectations(problem)
            running = [
                pool.submit(e.check, device, seed, session, cancel, quick=quick) for e in expected
            ]
            yield from (check.result() for check in running)
        finally:
            cancel.set()
            pool.shutdown(cancel_futures=True)
