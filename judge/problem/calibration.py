"""Thresholds measured for particular GPUs, kept in a problem's calibration.yaml."""

import dataclasses
from collections.abc import Mapping

import yaml

from judge.files.atomic import write_atomically
from judge.files.document import Field
from judge.problem.model import Problem, Tier

FORMAT = 1


def calibrated_tiers(problem: Problem, gpu: str) -> tuple[Tier, ...] | None:
    """The problem's tiers with the ratios stored for `card`, or None if nobody measured them."""
    stored = _read(problem).get(gpu)
    tiers = problem.speed.tiers if problem.speed else ()
    if stored is None or set(stored) != {tier.name for tier in tiers}:
        return None
    return tuple(dataclasses.replace(tier, ratio=stored[tier.name]) for tier in tiers)


def store_calibration(problem: Problem, gpu: str, ratios: Mapping[str, float]) -> None:
    """Set one GPU's thresholds, and keep the other GPUs'."""
    document = {"format": FORMAT, "cards": {**_read(problem), gpu: dict(ratios)}}
    path = problem.folder / "calibration.yaml"
    write_atomically(path, yaml.safe_dump(document, sort_keys=False))


def _read(problem: Problem) -> dict[str, dict[str, float]]:
    path = problem.folder / "calibration.yaml"
    if not path.exists():
        return {}
    gpus = Field.read(path).versioned(FORMAT, ["cards"])["cards"]
    return {
        gpu: {tier: float(ratio.number()) for tier, ratio in tiers.entries().items()}
        for gpu, tiers in gpus.entries().items()
    }
