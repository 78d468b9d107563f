"""A problem proves itself: its example, its check, its starters and its filed solutions."""

import math
import os
import shlex
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from judge.authoring.definition import complaints, solution_files
from judge.errors import JudgeError
from judge.grading.equipment import NEEDS_GPU
from judge.grading.failure import sentence
from judge.grading.pipeline import Plans, submit
from judge.grading.workshop import Workshop
from judge.problem.model import Problem
from judge.problem.solution_files import starters
from judge.result import Result, Verdict
from judge.runner.targets import choose_target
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

    def check(self, device: str, seed: int, plans: Plans, lasting: Workshop) -> Check:
        name = f"{self.verdict}/{self.file.name}" if self.verdict else self.file.name
        if obstacle := unavailable(self.file, self.verdict, device):
            return Check(self.problem.slug, name, False, obstacle, skipped=True)
        result = submit(
            self.problem,
            self.file,
            device=device,
            seed=seed,
            plans=plans,
            lasting=lasting,
            cancel=lasting.cancel,
        )
        subject = f"{name}, seed {seed}"
        if self._needs_gpu(result):
            return Check(self.problem.slug, subject, False, "it needs a GPU", skipped=True)
        met = self._met(result)
        detail = summary(result) if met else sentence(summary(result)) + self._advice(result)
        return Check(self.problem.slug, subject, met, detail)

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

    def _needs_gpu(self, result: Result) -> bool:
        if result.verdict is not Verdict.UNSUPPORTED or result.device.kind != "sim":
            return False
        reason = result.findings[0]
        nested = self.problem.dynamic_parallelism and "dynamic parallelism" in reason.message
        return nested or reason.kind == NEEDS_GPU

    def _met(self, result: Result) -> bool:
        if self.verdict is None:
            failed = result.verdict not in (
                Verdict.ACCEPTED,
                Verdict.TOO_SLOW,
                Verdict.COMPILE_ERROR,
            )
            return failed and result.verdict.decided
        if self.tier and (result.speed is None or result.speed.tier != self.tier):
            return False
        return result.verdict is self.verdict


def unavailable(file: Path, verdict: Verdict | None, device: str) -> str | None:
    """Why this machine cannot give a Python file its verdict, if it cannot."""
    source = Source.load(file)
    if source.language != "python":
        return None
    try:
        target = choose_target(device, source=source)
    except JudgeError as error:
        return str(error)
    return "Its speed takes a GPU." if verdict is Verdict.TOO_SLOW and not target.gpu else None


def summary(result: Result) -> str:
    if speed := result.speed:
        return f"{result.verdict}, ratio {speed.ratio:.3g}, tier {speed.tier or 'none'}"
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


def check_definition(problem: Problem) -> list[Check]:
    found = complaints(problem).items()
    return [Check(problem.slug, subject, not text, text) for subject, text in found]


def verify_problems(
    problems: Iterable[Problem], device: str, seeds: Sequence[int], jobs: int | None = None
) -> Iterator[Check]:
    """Every check, in order, as it is decided."""
    choose_target(device).versions()  # a missing compiler is one error, not one for each file
    jobs = jobs or min(len(os.sched_getaffinity(0)), 8)
    for problem in problems:
        yield from check_definition(problem)
        for seed in seeds:
            yield from _judge_files(problem, device, seed, jobs)


def _judge_files(problem: Problem, device: str, seed: int, jobs: int) -> Iterator[Check]:
    """They share one set of cases, and on a GPU one staged baseline."""
    plans: Plans = {}
    with Workshop(watched=problem.is_watched) as lasting, ThreadPoolExecutor(jobs) as pool:
        try:
            expected = expectations(problem)
            running = [pool.submit(e.check, device, seed, plans, lasting) for e in expected]
            yield from (check.result() for check in running)
        finally:
            lasting.cancel.set()
            pool.shutdown(cancel_futures=True)
