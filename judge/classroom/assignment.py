"""The assignment file. It holds nothing about single students, so a class may see it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path

from judge.classroom.deadlines import LatePolicy, due, percentage, zone
from judge.files.document import Field
from judge.problem import catalogue
from judge.problem.guessing import guess_problem
from judge.problem.loading import load_problem
from judge.problem.model import LIBRARIES, Problem
from judge.result import Result, Verdict
from judge.runner.targets import DEVICES
from judge.toolchain.source import LANGUAGES

FORMAT = 1
_BANNED_BY_DEFAULT = ("cub", "thrust")
_USUAL_LANGUAGES = ("cuda", "musa")
_OPTIONAL = ("title", "device", "languages", "libraries", "timezone", "deadline", "late", "missing")


@dataclass(frozen=True)
class Task:
    """One problem of an assignment. Its points are whole, as every autograding service needs."""

    problem: Problem
    points: int
    speed: Mapping[str, int]  # how many of the points each tier earns; empty if speed earns none
    libraries: tuple[str, ...]

    @property
    def slug(self) -> str:
        return self.problem.slug

    @property
    def speed_points(self) -> int:
        return max(self.speed.values(), default=0)

    @property
    def correctness_points(self) -> int:
        return self.points - self.speed_points

    def earned(self, result: Result) -> int | None:
        """None if the judge could not decide."""
        if not result.verdict.decided:
            return None
        if result.verdict not in (Verdict.ACCEPTED, Verdict.TOO_SLOW):
            return 0
        if not (result.speed and result.speed.tier):
            return self.correctness_points
        tiers = list(result.speed.thresholds)
        reached = tiers[: tiers.index(result.speed.tier) + 1]
        return self.correctness_points + max(self.speed.get(tier, 0) for tier in reached)


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    tasks: tuple[Task, ...]
    device: str
    languages: tuple[str, ...]  # those whose files count as answers
    timezone: tzinfo | None
    deadline: datetime | None
    late: LatePolicy
    missing_is_zero: bool  # otherwise a missing file holds the grade back for the instructor

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Assignment":
        path = Path(path)
        top = Field.read(path).versioned(FORMAT, ["problems"], _OPTIONAL)
        local = zone(top["timezone"]) if "timezone" in top else None
        deadline = due(top["deadline"], local) if "deadline" in top else None
        if "late" in top and not deadline:
            top["late"].fail("a late policy needs a `deadline`; add one")
        return cls(
            path,
            top["title"].text() if "title" in top else path.stem,
            _tasks(top["problems"], top.get("libraries")),
            top["device"].choice(DEVICES) if "device" in top else "auto",
            _languages(top["languages"]) if "languages" in top else _USUAL_LANGUAGES,
            local or (deadline.tzinfo if deadline else None),
            deadline,
            LatePolicy.read(top["late"]) if "late" in top else LatePolicy(),
            "missing" in top and top["missing"].choice(["hold", "zero"]) == "zero",
        )

    @property
    def points(self) -> int:
        return sum(task.points for task in self.tasks)

    def task(self, slug: str) -> Task:
        return next(task for task in self.tasks if task.slug == slug)


def _tasks(field: Field, libraries: Field | None) -> tuple[Task, ...]:
    listed = (
        [(item.text(), item, False) for item in field.items()]
        if field.is_list
        else [(name, item, item.node.value != "") for name, item in field.entries().items()]
    )
    tasks: dict[str, Task] = {}
    for name, item, has_settings in listed:
        keys: dict[str, Field] = {}
        if has_settings and item.is_mapping:
            keys = item.record([], ["points", "speed", "tier", "libraries"])
        elif has_settings:
            keys = {"points": item}
        problem = _problem(name, item)
        if problem.slug in tasks:
            item.fail(f"two problems are called {problem.slug}; keep one, or rename its folder")
        points = _whole(keys["points"]) if "points" in keys else catalogue.points(problem)
        allowed = _libraries(keys.get("libraries", libraries), problem)
        tasks[problem.slug] = Task(problem, points, _speed(keys, problem, points), allowed)
    if not tasks:
        field.fail("name at least one problem")
    return tuple(tasks.values())


def _problem(name: str, field: Field) -> Problem:
    """Never by way of the current folder, which may be a student's."""
    beside = field.path.absolute().parent
    built_in = catalogue.Catalogue.load(catalogue.built_in_root())
    folders = [beside / name, beside / "problems" / name]
    if named := catalogue.named_root():
        folders.append(named / "problems" / name)
    folders.append(built_in.folder(name.removeprefix("problems/")))
    found = [folder for folder in folders if os.path.isfile(folder / "problem.yaml")]
    if not found:
        near = guess_problem(Path(name).name, built_in.tags)
        field.fail(f"there is no such problem, built in or in a folder beside this file; {near}")
    return load_problem(found[0])


def _whole(field: Field) -> int:
    if (points := field.integer()) < 0:
        field.fail("points cannot be negative")
    return points


def _libraries(field: Field | None, problem: Problem) -> tuple[str, ...]:
    if field is None:
        return tuple(name for name in problem.libraries if name not in _BANNED_BY_DEFAULT)
    return _choices(field, LIBRARIES)


def _languages(field: Field) -> tuple[str, ...]:
    if not (languages := _choices(field, LANGUAGES.values())):
        field.fail("name at least one language")
    return languages


def _choices(field: Field, options: Iterable[str]) -> tuple[str, ...]:
    known = list(dict.fromkeys(options))
    return tuple(sorted({item.choice(known) for item in field.items()}))


def _speed(keys: Mapping[str, Field], problem: Problem, points: int) -> dict[str, int]:
    field, required = keys.get("speed"), keys.get("tier")
    if field is None:
        if required:
            required.fail("say how many of the points this tier earns, with `speed`")
        return {}
    tiers = [tier.name for tier in problem.speed.tiers] if problem.speed else []
    if not tiers:
        field.fail(f"{problem.slug} has no speed tiers; remove this")
    if field.is_mapping and required:
        required.fail("`speed` already names its tiers; remove this")
    shares = (
        field.entries(tiers)
        if field.is_mapping
        else {required.choice(tiers) if required else tiers[0]: field}
    )
    earned: dict[str, int] = {}
    for tier in filter(shares.__contains__, tiers):
        share = _share(shares[tier], points)
        if share < max(earned.values(), default=0):
            shares[tier].fail("a faster tier cannot earn less; give each tier's total")
        earned[tier] = share
    return {tier: share for tier, share in earned.items() if share}


def _share(field: Field, points: int) -> int:
    share = percentage(field) * points if field.text().endswith("%") else _whole(field)
    if abs(share - round(share)) > 1e-9:
        field.fail(f"{field.text()} of {points} is {share:g} points; make it a whole number")
    if share > points:
        field.fail(f"this is part of the problem's {points} points, so it cannot be more")
    return round(share)
