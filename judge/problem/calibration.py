"""Thresholds measured for particular GPUs, kept in a problem's calibration.yaml.

Each GPU's entry records what it was measured for: the timed sizes, the pattern, and the tiers that
problem.yaml stated. It stops counting when any of these changes.

Format 1 recorded none of them, so the judge cannot tell whether such an entry is out of date. It
can then only make a threshold easier to reach, and the GPU does not count as calibrated.
"""

import dataclasses
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import yaml

from judge.errors import UsageError
from judge.files.atomic import write_atomically
from judge.files.document import Field
from judge.files.text import read_text
from judge.problem.catalogue import baseline, built_in_root
from judge.problem.loading import load_problem
from judge.problem.model import Problem, Speed, Tier
from judge.result import Finding, Kind, note

FORMAT = 2

_FILE = "calibration.yaml"


@dataclass(frozen=True)
class _Basis:
    timed: dict[str, int]
    pattern: str
    tiers: dict[str, float]

    @classmethod
    def of(cls, speed: Speed) -> "_Basis":
        return cls(dict(speed.timed), speed.pattern, {t.name: t.ratio for t in speed.tiers})


@dataclass(frozen=True)
class _Entry:
    thresholds: dict[str, float]
    measured_for: _Basis | None
    field: Field | None = None  # of the thresholds, for messages
    ratios: dict[str, float] = dataclasses.field(default_factory=dict)  # by accepted file

    def is_for(self, speed: Speed) -> bool:
        """Whether it was, or may have been, measured for the problem as it is now."""
        same_names = set(self.thresholds) == {tier.name for tier in speed.tiers}
        return same_names and self.measured_for in (None, _Basis.of(speed))


def calibrated_tiers(problem: Problem, gpu: str) -> tuple[Tier, ...] | None:
    """The problem's tiers with the ratios stored for `gpu`, or None if there are none to use."""
    entry = _entry(problem, gpu)
    if entry is None or problem.speed is None or not entry.is_for(problem.speed):
        return None
    if entry.field and not _fall(entry.thresholds, problem.speed):
        entry.field.fail("ratios must be positive, and fall from each tier to the next")
    tiers = []
    for tier in problem.speed.tiers:
        stored = entry.thresholds[tier.name]
        ratio = stored if entry.measured_for else max(stored, tier.ratio)
        tiers.append(dataclasses.replace(tier, ratio=ratio))
    return tuple(tiers)


def calibration_doubt(problem: Problem, gpu: str) -> Finding | None:
    """Why `gpu` does not count as calibrated, although the file has an entry for it."""
    entry = _entry(problem, gpu)
    if entry is None or problem.speed is None:
        return None
    if not entry.is_for(problem.speed):
        return note(Kind.OLD_CALIBRATION, "changed", gpu=gpu)
    return None if entry.measured_for else note(Kind.OLD_CALIBRATION, "unknown", gpu=gpu)


def measured_ratios(problem: Problem) -> tuple[str, dict[str, float]]:
    """The first GPU on which the problem's accepted files were timed, and their ratios."""
    for gpu, entry in _read(problem.folder).items():
        if problem.speed and entry.is_for(problem.speed) and entry.ratios:
            return gpu, entry.ratios
    return "", {}


def store_calibration(
    problem: Problem,
    gpu: str,
    thresholds: Mapping[str, float],
    ratios: Mapping[str, float] | None = None,
) -> None:
    """Set one GPU's thresholds and its files' ratios, and keep those of the other GPUs."""
    assert problem.speed is not None
    if not _fall(thresholds, problem.speed):
        raise UsageError(f"The thresholds for {gpu} do not fall from each tier to the next.")
    rounded = {name: float(f"{ratio:.3g}") for name, ratio in (ratios or {}).items()}
    stored = _Entry(dict(thresholds), _Basis.of(problem.speed), ratios=rounded)
    entries = {**_read(problem.folder), gpu: stored}
    gpus = {
        name: {"thresholds": entry.thresholds}
        | ({"ratios": entry.ratios} if entry.ratios else {})
        | ({"measured_for": dataclasses.asdict(entry.measured_for)} if entry.measured_for else {})
        for name, entry in entries.items()
    }
    text = yaml.safe_dump(
        {"format": FORMAT, "cards": gpus}, sort_keys=False, default_flow_style=None, width=200
    )
    write_atomically(problem.folder / _FILE, text)


def _fall(ratios: Mapping[str, float], speed: Speed) -> bool:
    steps = [math.inf, *(ratios[tier.name] for tier in speed.tiers), 0]
    return all(slower > faster for slower, faster in itertools.pairwise(steps))


def _entry(problem: Problem, gpu: str) -> _Entry | None:
    entry = _read(problem.folder).get(gpu)
    is_current = entry and problem.speed and entry.is_for(problem.speed)
    if entry and entry.measured_for and is_current:
        return entry
    # A workspace keeps its copy of a built-in problem's file, while the problem is updated.
    original = built_in_root() / "problems" / problem.slug
    shipped = _read(original).get(gpu)
    if entry and shipped and entry.measured_for is None and shipped.thresholds == entry.thresholds:
        return dataclasses.replace(entry, measured_for=shipped.measured_for)
    if shipped and not is_current and _is_copy(problem, load_problem(original)):
        return shipped
    return entry


def _is_copy(problem: Problem, original: Problem) -> bool:
    return problem.digest == original.digest and (
        read_text(baseline(problem)) == read_text(baseline(original))
    )


def _read(folder: Path) -> dict[str, _Entry]:
    if not (folder / _FILE).exists():
        return {}
    top = Field.read(folder / _FILE).versioned(FORMAT, ["cards"])
    gpus = top["cards"].entries()
    if "format" not in top or top["format"].integer() == 1:
        return {gpu: _Entry(_ratios(field), None, field) for gpu, field in gpus.items()}
    entries = {}
    for gpu, field in gpus.items():
        keys = field.record(["thresholds"], ["measured_for", "ratios"])
        basis = _basis(keys["measured_for"]) if "measured_for" in keys else None
        ratios = _ratios(keys["ratios"]) if "ratios" in keys else {}
        if min(ratios.values(), default=1) <= 0:
            keys["ratios"].fail("ratios must be positive")
        entries[gpu] = _Entry(_ratios(keys["thresholds"]), basis, keys["thresholds"], ratios)
    return entries


def _basis(field: Field) -> _Basis:
    keys = field.record(["timed", "pattern", "tiers"])
    timed = {name: size.integer() for name, size in keys["timed"].entries().items()}
    return _Basis(timed, keys["pattern"].text(), _ratios(keys["tiers"]))


def _ratios(field: Field) -> dict[str, float]:
    return {tier: float(ratio.number()) for tier, ratio in field.entries().items()}
