"""`submit`: from a problem and a file to a Result."""

import importlib.metadata
import os
import platform
import re
import secrets
import threading
import time
from collections.abc import Collection, MutableMapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from judge import __version__
from judge.errors import JudgeError, UsageError
from judge.grading.equipment import UnequippedError, equip
from judge.grading.evidence import Evidence
from judge.grading.failure import Failure, placed
from judge.grading.workshop import Progress, Workshop
from judge.problem.catalogue import find_problem, is_without_answers, points
from judge.problem.model import Problem
from judge.problem.solution_files import default_file, is_untouched_starter
from judge.result import Counterexample, Device, Finding, Result, Verdict
from judge.runner.targets import choose_target
from judge.sandbox.isolation import probe_isolation
from judge.toolchain.source import Source

if TYPE_CHECKING:
    from judge.grading.plan import Plan

PathLike = str | os.PathLike[str]
Plans = MutableMapping[tuple[str, int, bool], "Plan"]

_PLANNING = threading.Lock()
_NO_BASELINE = Finding(
    "speed_not_judged",
    "warning",
    "The speed was not judged: this copy of the problem has no baseline to compare it with.",
)


def submit(
    problem: Problem | PathLike,
    file: PathLike | None = None,
    *,
    device: str = "auto",
    seed: int | None = None,
    speed: bool = True,
    include: Sequence[PathLike] = (),
    within: PathLike | None = None,
    libraries: Collection[str] | None = None,
    gpu: int = 0,
    musa_card: str | None = None,
    first: Sequence[Counterexample] = (),
    plans: Plans | None = None,
    lasting: Workshop | None = None,
    progress: Progress | None = None,
    cancel: threading.Event | None = None,
) -> Result:
    """Judge `file`: for correctness, and then for speed unless `speed` is false.

    `include` names folders of headers, and no header is read from outside `within`.
    `libraries` replaces the problem's list of those allowed. `card` picks one of several GPUs.
    `musa_card` (s80, s4000 or s5000) makes the simulator report that GPU's properties.
    `first` holds failing cases from earlier results, to be tried before the others.
    Runs that are given the same dictionary as `plans` make each seed's cases only once.
    If they are also given one `lasting` workshop, each GPU's baseline is staged only once.
    Setting `cancel` from another thread ends the run with toolchain.process.CancelledError.

    Raises UsageError for an unknown problem or an unreadable file. Whatever else keeps the judge
    from deciding comes back as the verdict `judge_error`.
    """
    started = time.monotonic()
    problem = problem if isinstance(problem, Problem) else find_problem(problem)
    path = default_file(problem) if file is None else Path(file)
    source = Source.load(path, [Path(f) for f in include], Path(within) if within else None)
    if seed is None:
        seed = secrets.randbelow(100_000)
    elif seed < 0:
        raise UsageError("The seed must not be negative.")
    no_baseline = speed and problem.speed is not None and is_without_answers(problem)
    isolation = probe_isolation()
    evidence, used = Evidence(), Device(device, "no device")
    environment = {"judge": __version__, "python": platform.python_version()}
    try:
        target = choose_target(device, gpu, source, musa_card)
        used = Device(target.kind, target.name)
        environment |= target.versions()
        target, equipped = equip(problem, target, source)
        with Workshop(progress, cancel, lasting, watched=problem.is_watched) as workshop:
            workshop.progress(f"Compiling {path.name}")
            program = workshop.build(target, equipped)
            simulated = workshop.build(target.simulator(), source) if target.gpu else None

            # Imported only now, so that the compiler does not wait for NumPy.
            from judge.grading.examination import Examination
            from judge.grading.musa import MusaReview
            from judge.grading.plan import Plan
            from judge.grading.scripts import ScriptExamination

            plans = {} if plans is None else plans
            posed = problem if speed else problem.untimed()
            key = (posed.digest, seed, target.gpu is not None)
            with _PLANNING:
                if key not in plans:
                    plans[key] = Plan(posed, seed, on_gpu=key[2])
            environment |= {n: importlib.metadata.version(n) for n in ("hypothesis", "numpy")}
            allowed = problem.libraries if libraries is None else libraries
            timed = speed and not no_baseline
            examination = (ScriptExamination if source.language == "python" else Examination)(
                workshop, plans[key], target, program, simulated, allowed, timed, first, evidence
            )
            if source.language == "musa" or target.simulated_gpu:
                review = MusaReview(workshop, target, source, program, allowed, evidence)
                review.around(examination.run)
            else:
                examination.run()
    except UnequippedError as error:
        evidence.failure = error.failure
    except (JudgeError, OSError) as error:
        evidence.speed = None
        evidence.failure = Failure.of(Verdict.JUDGE_ERROR, "judge_error", str(error))

    failure = evidence.failure
    findings = [*(failure.findings if failure else ()), *evidence.findings]
    if failure and failure.verdict.decided and failure.counterexample:
        findings += _beyond_untimed(problem, failure.counterexample)
    if no_baseline and not failure:
        findings.append(_NO_BASELINE)
    # A starter with a race or a memory error was written to be debugged, so its report matters.
    unbegun = failure and failure.verdict not in (Verdict.RACE, Verdict.MEMORY_ERROR)
    if failure and unbegun and failure.verdict.decided and is_untouched_starter(problem, path):
        findings.append(_how_to_begin(problem, path))
    return Result(
        problem=problem.slug,
        verdict=failure.verdict if failure else Verdict.ACCEPTED,
        max_score=points(problem),
        seed=seed,
        file=str(path),
        device=used,
        cases=evidence.cases,
        findings=tuple(placed(finding, source) for finding in findings),
        counterexample=failure.counterexample if failure and failure.verdict.decided else None,
        speed=evidence.speed,
        checks=tuple(evidence.checks),
        worst_error=evidence.worst_error,
        problem_hash=problem.digest,
        source_hash=source.digest,
        environment=environment,
        isolation=isolation,
        seconds=round(time.monotonic() - started, 3),
    )


def _beyond_untimed(problem: Problem, example: Counterexample) -> list[Finding]:
    kept = " and ".join(c.text for c in problem.untimed_constraints if not c(example.sizes))
    kept = re.sub(r"(?<=\d)_(?=\d)", ",", kept)
    message = f"Without timing, the cases keep to {kept}. Timing takes larger ones."
    advice = "Does a scratch array, a grid or a number of passes count on that limit?"
    return [Finding("beyond_untimed", "note", message, advice)] if kept else []


def _how_to_begin(problem: Problem, starter: Path) -> Finding:
    advice = (
        f"Read the task with judge show {problem.slug}, and fill in {starter.name}."
        if starter.stem == "solution"
        else f"Begin with judge show {problem.slug}, and then judge start {problem.slug}."
    )
    return Finding("untouched_starter", "note", "This is the starter, still untouched.", advice)
