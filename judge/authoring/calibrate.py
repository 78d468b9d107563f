"""Measuring a problem's solutions on the present GPU, and fitting its thresholds to them."""

import math
from dataclasses import dataclass

from judge.authoring.definition import solution_files
from judge.errors import JudgeError, UsageError
from judge.grading.events import OnEvent
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session
from judge.problem.model import Problem
from judge.result import Verdict
from judge.runner.targets import choose_backend
from judge.toolchain.source import Source

MARGIN = 0.2


@dataclass(frozen=True)
class Calibration:
    problem: str
    gpu: str
    ratios: dict[str, float]  # by "<verdict>/<file>"
    thresholds: dict[str, float]  # those in force on this GPU
    proposed: dict[str, float]
    obstacles: tuple[str, ...]  # why the proposal cannot be stored

    @property
    def accepted_ratios(self) -> dict[str, float]:
        """By the file's name. The baseline's is 1 by definition."""
        paths = ((path.partition("/"), ratio) for path, ratio in self.ratios.items())
        found = {name: ratio for (verdict, _, name), ratio in paths if verdict == Verdict.ACCEPTED}
        return found | {"baseline.cu": 1.0}

    def warnings(self, thresholds: dict[str, float]) -> list[str]:
        return [
            f"The threshold {limit:g} of {tier} is within {MARGIN:.0%} of {name} ({ratio:.3g})."
            for tier, limit in thresholds.items()
            for name, ratio in self.ratios.items()
            if abs(limit / ratio - 1) < MARGIN
        ]


def calibrate(
    problem: Problem, device: str = "auto", on_event: OnEvent | None = None
) -> Calibration:
    if problem.speed is None:
        raise UsageError(f"{problem.slug} has no speed tiers to calibrate.")
    if (gpu := choose_backend(device).gpu) is None:
        raise JudgeError("Calibration measures a real GPU, and none was found.")
    ratios: dict[str, float] = {}
    thresholds: dict[str, float] = {}
    files = [
        (verdict, file)
        for verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW)
        for file in solution_files(problem, verdict)
        if file.suffix != ".py"  # thresholds must not depend on which extras are installed
    ]
    with Session() as session:
        for verdict, file in files:
            source, rules = Source.load(file), Rules(ranked=True)
            request = JudgeRequest(ProblemId.of(problem), source, 0, device, rules)
            result = session.judge(request, on_event)
            if result.speed is None:
                raise JudgeError(f"{file} could not be timed: {result.findings[0].message}")
            ratios[f"{verdict}/{file.name}"] = result.speed.ratio
            thresholds = dict(result.speed.thresholds)
    proposed, obstacles = propose(problem, ratios)
    return Calibration(problem.slug, gpu.name, ratios, thresholds, proposed, obstacles)


def propose(problem: Problem, ratios: dict[str, float]) -> tuple[dict[str, float], tuple[str, ...]]:
    """Keep each of the author's thresholds that fits this GPU, and centre the others.

    A tier's threshold belongs between its witness and the next slower step: the witness of the
    tier before it, or for the pass mark the quickest solution that is filed as too slow.
    """
    assert problem.speed is not None
    slower = min(
        (r for name, r in ratios.items() if name.startswith("too_slow/")), default=math.inf
    )
    slowest_accepted = max((r for n, r in ratios.items() if n.startswith("accepted/")), default=1)
    proposed: dict[str, float] = {}
    obstacles = []
    for tier in problem.speed.tiers:
        witness = ratios.get(f"accepted/{tier.witness}")
        if witness is None:
            raise UsageError(f"The witness {tier.witness} of {problem.slug} is missing.")
        floor = witness if proposed else slowest_accepted
        if floor >= slower:
            obstacles.append(f"On this GPU nothing separates {tier.name} from the step below it.")
        if floor * (1 + MARGIN) <= tier.ratio <= slower * (1 - MARGIN):
            proposed[tier.name] = tier.ratio
        else:
            centre = math.sqrt(floor * slower) if slower < math.inf else 1.5 * floor
            proposed[tier.name] = float(f"{centre:.3g}")
        slower = witness
    return proposed, tuple(obstacles)
