"""The steps of `judge explain`: the model answers, from the baseline to the top tier."""

import dataclasses
import difflib
import threading
from collections.abc import Container, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import UsageError
from judge.files.text import read_text
from judge.grading.events import OnEvent
from judge.i18n import _
from judge.learning.hints import next_tier
from judge.learning.history import Attempt
from judge.problem.calibration import measured_ratios
from judge.problem.catalogue import solutions_folder
from judge.problem.explanation import reasons
from judge.problem.model import Problem
from judge.profiling import profiler
from judge.profiling.profile import Profile
from judge.toolchain.port import port, port_prose
from judge.toolchain.portability import obstacles
from judge.toolchain.source import Source
from judge.translation.problem_texts import explanation_texts

_ALIKE = 0.5  # if less of two files is the same, their difference is harder to read than the file


@dataclass(frozen=True)
class Gain:
    gpu: str
    over_previous: float
    over_baseline: float


@dataclass(frozen=True)
class Step:
    file: str
    tier: str | None
    reason: str  # Markdown
    text: str
    earlier: str | None  # the text of the step before, if this one is a change to it
    gain: Gain | None
    needs_nvidia: bool  # it was asked for in MUSA's names, and cannot be ported


@dataclass(frozen=True)
class Comparison:
    own: Profile
    model: Profile


def steps(problem: Problem, language: str = "cuda") -> list[Step]:
    """`problem` is one that `explained` gave."""
    tiers = {tier.witness: tier.name for tier in problem.speed.tiers} if problem.speed else {}
    gpu, ratios = measured_ratios(problem)
    musa, found = language == "musa", list[Step]()
    given, texts = reasons(problem) or {}, explanation_texts(problem)
    for name, english in given.items():
        text, reason = read_text(_answer(problem, name, given)), texts.markdown(english)
        stays = musa and any(obstacle.certain for obstacle in obstacles(text, "musa"))
        if musa and not stays:
            text, reason = port(text, "musa"), port_prose(reason)
        before = found[-1] if found else None
        earlier = before.text if before and _are_alike(before.text, text) else None
        gain = None
        if before and {name, before.file} <= ratios.keys():
            gain = Gain(gpu, ratios[before.file] / ratios[name], 1 / ratios[name])
        found.append(Step(name, tiers.get(name), reason, text, earlier, gain, stays))
    return found


def next_step(problem: Problem, attempts: Sequence[Attempt]) -> str:
    """The file of the tier that the learner has yet to reach, or else the last one."""
    files, goal = list(reasons(problem) or {}), next_tier(problem, attempts)
    return goal.witness if goal and goal.witness in files else files[-1]


def compare(
    problem: Problem,
    step: str,
    source: Source,
    device: str,
    on_event: OnEvent | None = None,
    cancel: threading.Event | None = None,
) -> Comparison:
    """Profile the learner's file and one model answer. `problem` is one that `explained` gave."""
    model = Source.load(_answer(problem, step, reasons(problem) or {}))
    own = profiler.profile(problem, source, device, on_event, cancel)
    if own.verdict:
        return Comparison(own, own)
    model = dataclasses.replace(model, path=Path(step), origins={model.main: Path(step)})
    return Comparison(own, profiler.profile(problem, model, device, on_event, cancel))


def _answer(problem: Problem, name: str, explained: Container[str]) -> Path:
    if name not in explained or Path(name).name != name:
        raise UsageError(
            _("The explanation of {slug} has no step {name}.", slug=problem.slug, name=name)
        )
    return solutions_folder(problem) / "accepted" / name


def _are_alike(old: str, new: str) -> bool:
    before, after = (
        [line for line in text.splitlines() if len(line.strip()) > 1] for text in (old, new)
    )
    return difflib.SequenceMatcher(None, before, after).ratio() >= _ALIKE
