"""A problem proves itself: its example, its check, its starters and its filed solutions."""

import math
import os
import re
import shlex
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from judge.errors import JudgeError
from judge.grading.equipment import NEEDS_CARD
from judge.grading.failure import sentence
from judge.grading.pipeline import Plans, submit
from judge.grading.plan import Plan
from judge.grading.result import Result, Verdict
from judge.grading.submission import is_untouched_starter, starters
from judge.grading.workshop import Workshop
from judge.problem.case import EXAMPLE, Case, Recipe
from judge.problem.catalogue import solutions_folder
from judge.problem.model import Array, Problem
from judge.problem.patterns import Values
from judge.problem.text import read_text
from judge.problem.tolerance import compare
from judge.runner.targets import choose_target
from judge.toolchain.port import port
from judge.toolchain.portability import obstacles
from judge.toolchain.source import LANGUAGES, Source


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
        if self._needs_card(result):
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

    def _needs_card(self, result: Result) -> bool:
        if result.verdict is not Verdict.UNSUPPORTED or result.device.kind != "sim":
            return False
        reason = result.findings[0]
        nested = self.problem.dynamic_parallelism and "dynamic parallelism" in reason.message
        return nested or reason.kind == NEEDS_CARD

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
    return "Its speed takes a GPU." if verdict is Verdict.TOO_SLOW and not target.card else None


def summary(result: Result) -> str:
    if speed := result.speed:
        return f"{result.verdict}, ratio {speed.ratio:.3g}, tier {speed.tier or 'none'}"
    reason = f": {result.findings[0].message}" if result.verdict is not Verdict.ACCEPTED else ""
    return f"{result.verdict}{reason}"


def solution_files(problem: Problem, verdict: Verdict) -> list[Path]:
    folder = solutions_folder(problem) / verdict
    return sorted(path for path in folder.glob("*") if path.suffix in LANGUAGES)


def expectations(problem: Problem) -> list[Expectation]:
    tiers = {tier.witness: tier.name for tier in problem.speed.tiers} if problem.speed else {}
    expected = [Expectation(problem, starter, None) for starter in starters(problem)]
    for verdict in Verdict:
        for file in solution_files(problem, verdict):
            tier = tiers.get(file.name) if verdict is Verdict.ACCEPTED else None
            expected.append(Expectation(problem, file, verdict, tier))
    return expected


def check_definition(problem: Problem) -> list[Check]:
    """Everything that needs no compiler."""
    plan = Plan(problem, 0, on_card=False)
    cases = list(plan.cases())
    sections = {
        "files": _missing_files(problem),
        "MUSA": _out_of_step(problem),
        "worked example": _wrong_example(plan),
        "tolerance": _lax_tolerance(problem, cases),
    }
    complaints = {subject: "; ".join(found) for subject, found in sections.items()}
    return [Check(problem.slug, subject, not text, text) for subject, text in complaints.items()]


def _missing_files(problem: Problem) -> Iterator[str]:
    for name in ("spec.md", "starter.cu"):
        if not (problem.folder / name).is_file():
            yield f"{name} is missing"
    if not all(is_untouched_starter(problem, starter) for starter in starters(problem)):
        yield f"a starter changed: run judge seal {problem.folder}"
    folder = solutions_folder(problem)
    for entry in sorted(folder.glob("*")):
        if entry.name not in list(Verdict) and not entry.name.startswith("."):
            yield f"{entry} is not named after a verdict"
    accepted = [file.name for file in solution_files(problem, Verdict.ACCEPTED)]
    if not accepted:
        yield f"{folder / Verdict.ACCEPTED} holds no solution"
    witnesses = ["baseline.cu", *(t.witness for t in problem.speed.tiers)] if problem.speed else []
    for name in dict.fromkeys(witnesses):
        if name not in accepted:
            yield f"{folder / Verdict.ACCEPTED / name} is missing"
    spec = problem.folder / "spec.md"
    if spec.is_file() and _squeezed(str(problem.signature)) not in _squeezed(read_text(spec)):
        yield f"spec.md does not show the signature {problem.signature}"


def _out_of_step(problem: Problem) -> Iterator[str]:
    """starter.mu must be starter.cu converted, and a MUSA card must be able to run the baseline."""

    def words(text: str) -> list[str]:
        return text.replace("CUDA", "MUSA").replace("cuBLAS", "muBLAS").split()

    cuda, musa = problem.folder / "starter.cu", problem.folder / "starter.mu"
    both = cuda.is_file() and musa.is_file()
    if both and words(port(read_text(cuda), "musa")) != words(read_text(musa)):
        yield f"starter.mu differs from starter.cu: run judge seal {problem.folder}"
    plainest = solutions_folder(problem) / Verdict.ACCEPTED / "baseline.cu"
    for found in obstacles(read_text(plainest), "musa") if plainest.is_file() else ():
        if found.certain:
            yield f"baseline.cu:{found.line}: {found.message}"


def _squeezed(text: str) -> str:
    return re.sub(r"\s+", "", text)


def _wrong_example(plan: Plan) -> Iterator[str]:
    example = plan.problem.example
    case = plan.case(Recipe.of(example.sizes, EXAMPLE, 0))
    for array in plan.problem.inputs:
        assert array.range is not None
        low, high = (end(example.sizes) for end in array.range)
        given = np.array(example.inputs[array.name])
        if np.dtype(array.dtype).kind != "f":
            held = np.iinfo(array.dtype)
            if low < held.min or high > held.max:
                yield f"the range of {array.name} does not fit in {array.dtype}"
            if (given % 1).any():
                yield f"{array.name} holds whole numbers, but the example gives it others"
        if ((given < low) | (given > high)).any():
            yield f"the example's {array.name} leaves its range, {low} to {high}"
    if case.reference.checked:
        stated_arrays = {
            a.name: np.array(example.outputs[a.name], a.dtype) for a in plan.problem.outputs
        }
        if objection := case.objection(stated_arrays):
            yield f"check refuses the example: {objection[0]}"
    for name, stated in example.outputs.items():
        if name in case.reference.checked:
            continue
        truth = case.expected[name].value
        if not np.allclose(stated, truth, rtol=1e-3, atol=0):  # examples are rounded for print
            yield f"the reference gives {name} = {truth.tolist()}, not {list(stated)}"


def _lax_tolerance(problem: Problem, cases: Sequence[Case]) -> Iterator[str]:
    """The rounded truth must pass every case, and each shortcut must fail at least one."""
    for array in problem.outputs:
        refused: dict[str, bool] = {}
        for case in cases:
            truth = case.expected[array.name].value.astype(array.dtype)
            if _refuses(case, array, truth):
                yield f"the exact {array.name}, once rounded, fails at {case.recipe.describe()}"
                return
            for name, fake in _shortcuts(case, array, truth):
                if not refused.get(name) and not np.array_equal(fake, truth):
                    refused[name] = _refuses(case, array, fake)
        yield from (f"{name} passes for {array.name}" for name, ok in refused.items() if not ok)


def _refuses(case: Case, array: Array, answer: Values) -> bool:
    if array.name not in case.reference.checked:
        return compare(case.expected[array.name], answer).wrong.size > 0
    truths = {a.name: case.expected[a.name].value.astype(a.dtype) for a in case.problem.outputs}
    return case.objection(truths | {array.name: answer}) is not None


def _shortcuts(case: Case, array: Array, truth: Values) -> Iterator[tuple[str, Values]]:
    yield "an answer of zeros", np.zeros_like(truth)
    yield "a missing last element", np.append(truth[:-1], np.zeros_like(truth[-1:]))
    for name, values in case.inputs.items():
        if values.size == truth.size:
            yield f"a copy of {name}", values.reshape(-1).astype(array.dtype)
    if truth.dtype.kind == "f":
        factor = 1.01 if array.dtype == "float16" else 1.001
        yield f"an answer scaled by {factor}", (truth * factor).astype(array.dtype)
        if array.dtype != "float16" and np.abs(truth).max(initial=0) < 6e4:
            yield "an answer rounded to half", truth.astype(np.float16).astype(array.dtype)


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
    """They share one set of cases, and on a card one staged baseline."""
    plans: Plans = {}
    with Workshop(watched=problem.is_watched) as lasting, ThreadPoolExecutor(jobs) as pool:
        try:
            expected = expectations(problem)
            running = [pool.submit(e.check, device, seed, plans, lasting) for e in expected]
            yield from (check.result() for check in running)
        finally:
            lasting.cancel.set()
            pool.shutdown(cancel_futures=True)
