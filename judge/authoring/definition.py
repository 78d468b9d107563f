"""What can be checked of a problem with no compiler: its files, example and tolerance."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from judge.authoring.reach import weak_reach
from judge.authoring.statement_check import disagreements
from judge.files.suffixes import LANGUAGES
from judge.files.text import read_text
from judge.grading.correctness.suite import TestSuite
from judge.problem.case import Case
from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.catalogue import solutions_folder
from judge.problem.elements import cast, host_type
from judge.problem.explanation import EXPLANATION, reasons
from judge.problem.model import Array, Problem
from judge.problem.patterns import Values
from judge.problem.signature import BFLOAT16
from judge.problem.solution_files import is_untouched_starter, starters
from judge.problem.tolerance import compare
from judge.result import Verdict
from judge.toolchain.port import port
from judge.toolchain.portability import obstacles


def solution_files(problem: Problem, verdict: Verdict) -> list[Path]:
    folder = solutions_folder(problem) / verdict
    return sorted(path for path in folder.glob("*") if path.suffix in LANGUAGES)


def complaints(problem: Problem, *, quick: bool = False) -> dict[str, str]:
    """By subject. The text is empty where nothing is wrong."""
    suite = TestSuite(problem, 0)
    sections = {
        "files": _missing_files(problem),
        "statement": disagreements(problem),
        "explanation": _unexplained(problem),
        **({} if problem.architecture else {"MUSA": _out_of_step(problem)}),
        "worked example": _wrong_example(suite),
        "tolerance": _lax_tolerance(problem, [*suite.small_cases(), *suite.medium_cases()]),
    }
    if not quick:
        sections["reach"] = weak_reach(suite)
    return {subject: "; ".join(found) for subject, found in sections.items()}


def _missing_files(problem: Problem) -> Iterator[str]:
    for name in ("spec.md", "starter.cu"):
        if not (problem.folder / name).is_file():
            yield f"{name} is missing"
    if not all(is_untouched_starter(problem, starter) for starter in starters(problem)):
        yield f"a starter changed: run judge seal {problem.folder}"
    folder = solutions_folder(problem)
    for entry in sorted(folder.glob("*")):
        is_known = entry.name in (*Verdict, EXPLANATION) or entry.match("explanation.*.po")
        if not is_known and not entry.name.startswith("."):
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


def _unexplained(problem: Problem) -> Iterator[str]:
    """An explanation is optional, but one that is there must cover every tier."""
    if (given := reasons(problem)) is None:
        return
    accepted = {file.name for file in solution_files(problem, Verdict.ACCEPTED)}
    for name in given:
        if name not in accepted:
            yield f"{EXPLANATION} has the heading {name}, which is not an accepted solution"
    for tier in problem.speed.tiers if problem.speed else ():
        if not given.get(tier.witness):
            yield f"{EXPLANATION} has no text under the heading ## {tier.witness}"
    if not given:
        yield f"{EXPLANATION} has no heading such as ## baseline.cu"


def _out_of_step(problem: Problem) -> Iterator[str]:
    """starter.mu must be starter.cu converted, and a MUSA GPU must be able to run the baseline."""

    def words(text: str) -> list[str]:
        return text.replace("CUDA", "MUSA").replace("cuBLAS", "muBLAS").split()

    cuda, musa = problem.folder / "starter.cu", problem.folder / "starter.mu"
    both = cuda.is_file() and musa.is_file()
    if both and words(port(read_text(cuda), "musa")) != words(read_text(musa)):
        yield f"starter.mu differs from starter.cu: run judge seal {problem.folder}"
    plainest = solutions_folder(problem) / Verdict.ACCEPTED / "baseline.cu"
    for found in obstacles(read_text(plainest), "musa") if plainest.is_file() else ():
        if found.certain:
            yield f"baseline.cu:{found.line}: {found.finding(None).message}"


def _squeezed(text: str) -> str:
    return re.sub(r"\s+", "", text)


def _wrong_example(suite: TestSuite) -> Iterator[str]:
    example = suite.problem.example
    case = suite.case(CaseSpec.of(example.sizes, EXAMPLE, 0))
    for array in suite.problem.inputs:
        assert array.range is not None
        low, high = (end(example.sizes) for end in array.range)
        given = np.array(example.inputs.get(array.name, ()))
        if host_type(array.dtype).kind != "f":
            held = np.iinfo(array.dtype)
            if low < held.min or high > held.max:
                yield f"the range of {array.name} does not fit in {array.dtype}"
            if (given % 1).any():
                yield f"{array.name} holds whole numbers, but the example gives it others"
        if ((given < low) | (given > high)).any():
            yield f"the example's {array.name} leaves its range, {low} to {high}"
    if case.reference.checked and not example.drawn:
        stated_arrays = {
            a.name: cast(example.outputs[a.name], a.dtype) for a in suite.problem.outputs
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
            truth = cast(case.expected[array.name].value, array.dtype)
            if _refuses(case, array, truth):
                yield f"the exact {array.name}, once rounded, fails at {case.spec.describe()}"
                return
            for name, fake in _shortcuts(case, array, truth):
                if not refused.get(name) and not np.array_equal(fake, truth):
                    refused[name] = _refuses(case, array, fake)
        yield from (f"{name} passes for {array.name}" for name, ok in refused.items() if not ok)


def _refuses(case: Case, array: Array, answer: Values) -> bool:
    if array.name not in case.reference.checked:
        return compare(case.expected[array.name], answer).wrong.size > 0
    truths = {a.name: cast(case.expected[a.name].value, a.dtype) for a in case.problem.outputs}
    return case.objection(truths | {array.name: answer}) is not None


def _shortcuts(case: Case, array: Array, truth: Values) -> Iterator[tuple[str, Values]]:
    yield "an answer of zeros", np.zeros_like(truth)
    yield "a missing last element", np.append(truth[:-1], np.zeros_like(truth[-1:]))
    for name, values in case.inputs.items():
        if values.size == truth.size:
            yield f"a copy of {name}", cast(values.reshape(-1), array.dtype)
    if truth.dtype.kind == "f":
        factor = {"float16": 1.01, BFLOAT16: 1.05}.get(array.dtype, 1.001)
        yield f"an answer scaled by {factor}", cast(truth * factor, array.dtype)
        if array.item_size > 2 and np.abs(truth).max(initial=0) < 6e4:
            yield "an answer rounded to half", truth.astype(np.float16).astype(array.dtype)
