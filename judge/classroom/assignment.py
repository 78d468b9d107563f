"""The assignment file. It says nothing about single students, so the class may see it."""

import dataclasses
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path

from judge.classroom.lateness import LatePolicy, percentage
from judge.classroom.parts import Outcome, Part, PartKind, divide
from judge.classroom.times import due, opening, zone
from judge.files.document import Field
from judge.files.suffixes import LANGUAGES
from judge.problem import catalogue
from judge.problem.guessing import guess_problem
from judge.problem.loading import load_problem
from judge.problem.model import LIBRARIES, Problem
from judge.result import GroupName, GroupStatus, Result, Verdict
from judge.runner.targets import DEVICES

FORMAT = 1
_USUAL_LANGUAGES = ("cuda", "musa")
_OPTIONAL = (
    *("title", "device", "languages", "libraries", "groups", "leaderboard"),
    *("timezone", "deadline", "late", "missing", "manual", "teams", "release", "explain"),
)
_CORRECT = (Verdict.ACCEPTED, Verdict.TOO_SLOW)
_NO_PARTIAL_CREDIT = (Verdict.COMPILE_ERROR, Verdict.RULE_VIOLATION)


@dataclass(frozen=True)
class Task:
    """One problem of an assignment. Its points are whole, as every autograding service needs."""

    problem: Problem
    points: int
    speed: Mapping[str, int]  # how many of the points each tier earns; empty if speed earns none
    libraries: tuple[str, ...]
    # The correctness points of each test group. Empty if correctness is all or nothing.
    groups: Mapping[str, int] = dataclasses.field(default_factory=dict)
    leaderboard: bool = False  # whether its ratios are ranked, and so must be timed precisely

    @property
    def slug(self) -> str:
        return self.problem.slug

    @property
    def speed_points(self) -> int:
        return max(self.speed.values(), default=0)

    @property
    def correctness_points(self) -> int:
        return self.points - self.speed_points

    @property
    def parts(self) -> list[Part]:
        """Correctness or its test groups, then the speed tiers. Their points add up to `points`."""
        parts = [Part(PartKind.GROUP, name, points) for name, points in self.groups.items()]
        parts = parts or [Part(PartKind.CORRECTNESS, "", self.correctness_points)]
        earlier = 0
        for tier, total in self.speed.items():
            if total > earlier:
                parts.append(Part(PartKind.SPEED, tier, total - earlier))
            earlier = total
        return parts

    def outcomes(self, result: Result) -> list[Outcome] | None:
        """One for each of `parts`. None if the result does not say what the answer earns."""
        if not result.verdict.decided or (self.groups and _fails_in_no_group(result)):
            return None
        return [Outcome(part, _status(part, result)) for part in self.parts]

    def needs_more_than(self, result: Result) -> bool:
        """Whether it gives points for tiers or groups that the result was not judged for."""
        if result.verdict in _CORRECT:
            return bool(
                self.speed.keys() - (result.speed.thresholds if result.speed else {}).keys()
            )
        if result.verdict in _NO_PARTIAL_CREDIT or not result.verdict.decided:
            return False
        return any(g.status is GroupStatus.NOT_RUN and g.name in self.groups for g in result.groups)

    def earned(self, result: Result) -> int | None:
        """None if the result does not say what the answer earns."""
        outcomes = self.outcomes(result)
        return None if outcomes is None else sum(outcome.earned for outcome in outcomes)


def _fails_in_no_group(result: Result) -> bool:
    """True if the answer ran and was rejected, but its groups are absent or all passed."""
    if result.verdict in (*_CORRECT, *_NO_PARTIAL_CREDIT):
        return False
    return all(group.status is GroupStatus.PASSED for group in result.groups)


def _status(part: Part, result: Result) -> GroupStatus:
    correct = result.verdict in _CORRECT
    if part.kind is PartKind.SPEED:
        if not (speed := result.speed):
            return GroupStatus.NOT_RUN
        tiers = list(speed.thresholds)
        reached = tiers[: tiers.index(speed.tier) + 1] if speed.tier else []
        return GroupStatus.PASSED if part.name in reached else GroupStatus.FAILED
    if correct:
        return GroupStatus.PASSED
    if part.kind is PartKind.CORRECTNESS or result.verdict is Verdict.RULE_VIOLATION:
        return GroupStatus.FAILED
    return next((g.status for g in result.groups if g.name == part.name), GroupStatus.NOT_RUN)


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
    missing_is_zero: bool  # otherwise a missing file holds the grade for the instructor
    manual: Mapping[str, int] = dataclasses.field(
        default_factory=dict
    )  # the parts that a person grades
    teams: str | None = None  # `roster`, or a CSV file's path from the assignment's folder
    release: datetime | None = None  # from when a course server shows it to students
    explain: bool | None = None  # None leaves it to `explains`

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Assignment":
        path = Path(path)
        top = Field.read(path).versioned(FORMAT, ["problems"], _OPTIONAL)
        local = zone(top["timezone"]) if "timezone" in top else None
        deadline = due(top["deadline"], local) if "deadline" in top else None
        timezone = local or (deadline.tzinfo if deadline else None)
        if "late" in top and not deadline:
            top["late"].fail("a late policy needs a `deadline`; add one")
        tasks = _tasks(top["problems"], top.get("libraries"), top.get("groups"))
        if "leaderboard" in top and top["leaderboard"].flag():
            if not any(task.speed for task in tasks):
                top["leaderboard"].fail("only speed is ranked; give a problem points for `speed`")
            tasks = tuple(dataclasses.replace(task, leaderboard=bool(task.speed)) for task in tasks)
        return cls(
            path,
            top["title"].text() if "title" in top else path.stem,
            tasks,
            top["device"].choice(DEVICES) if "device" in top else "auto",
            _languages(top["languages"]) if "languages" in top else _USUAL_LANGUAGES,
            timezone,
            deadline,
            LatePolicy.read(top["late"]) if "late" in top else LatePolicy(),
            "missing" in top and top["missing"].choice(["hold", "zero"]) == "zero",
            _manual(top["manual"], tasks) if "manual" in top else {},
            top["teams"].text() if "teams" in top else None,
            opening(top["release"], timezone) if "release" in top else None,
            top["explain"].flag() if "explain" in top else None,
        )

    @property
    def points(self) -> int:
        """The points that the judge gives."""
        return sum(task.points for task in self.tasks)

    @property
    def total_points(self) -> int:
        """Those, and the points of the manual parts."""
        return self.points + sum(self.manual.values())

    @property
    def maxima(self) -> dict[str, int]:
        """The points of each problem and each manual part."""
        return {**{task.slug: task.points for task in self.tasks}, **self.manual}

    def explains(self, task: Task) -> bool:
        """Whether students who have solved it see the model answers.

        Unless the file says, not if those answers would still earn points.
        """
        if self.explain is not None:
            return self.explain
        tiers = task.problem.speed.tiers if task.problem.speed else ()
        faster = any(tier.name in task.speed for tier in tiers[1:])
        return not (faster or task.leaderboard or self.manual)

    def task(self, slug: str) -> Task:
        return next(task for task in self.tasks if task.slug == slug)


def _tasks(field: Field, libraries: Field | None, groups: Field | None) -> tuple[Task, ...]:
    listed = (
        [(item.text(), item, False) for item in field.items()]
        if field.is_list
        else [(name, item, item.node.value != "") for name, item in field.entries().items()]
    )
    tasks: dict[str, Task] = {}
    for name, item, has_settings in listed:
        keys: dict[str, Field] = {}
        if has_settings and item.is_mapping:
            keys = item.record([], ["points", "speed", "tier", "libraries", "groups"])
        elif has_settings:
            keys = {"points": item}
        problem = _problem(name, item)
        if problem.slug in tasks:
            item.fail(f"two problems are called {problem.slug}; keep one, or rename its folder")
        points = _whole(keys["points"]) if "points" in keys else catalogue.points(problem)
        stated = keys.get("libraries", libraries)
        allowed = problem.libraries if stated is None else _choices(stated, LIBRARIES)
        speed = _speed(keys, problem, points)
        shares = _groups(keys.get("groups", groups), points - max(speed.values(), default=0))
        tasks[problem.slug] = Task(problem, points, speed, allowed, shares)
    if not tasks:
        field.fail("name at least one problem")
    return tuple(tasks.values())


def problem_folders(assignment: Path) -> list[Path]:
    """Where an assignment's problems are looked for, in order.

    The current folder is not among them, because it may be a student's.
    """
    beside = assignment.absolute().parent
    roots = (beside, catalogue.named_root(), catalogue.built_in_root())
    return [beside, *(root / "problems" for root in roots if root)]


def _problem(name: str, field: Field) -> Problem:
    built_in = catalogue.Catalogue.load(catalogue.built_in_root())
    folders = [parent / name for parent in problem_folders(field.path)]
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


def _manual(field: Field, tasks: Iterable[Task]) -> dict[str, int]:
    parts = field.entries()
    for slug in parts.keys() & {task.slug for task in tasks}:
        parts[slug].fail(f"a problem has this name; use another, such as {slug}_style")
    return {name: _whole(points) for name, points in parts.items()}


def _groups(field: Field | None, points: int) -> dict[str, int]:
    """Divide the correctness points between the test groups."""
    names = [name.value for name in GroupName]
    if field is None:
        return {}
    if field.is_list:
        field.fail("give each group a weight, such as {small: 2, full_size: 3}, or write `equal`")
    if field.is_mapping:
        stated = field.entries(names)
        weights = {name: _weight(stated[name]) for name in names if name in stated}
    elif field.choice(["equal", "none"]) == "equal":
        weights = dict.fromkeys(names, 1.0)
    else:
        return {}
    if not any(weights.values()):
        field.fail("give at least one group a weight above 0")
    return {name: share for name, share in divide(points, weights).items() if share}


def _weight(field: Field) -> float:
    weight = round(100 * percentage(field), 9) if field.text().endswith("%") else field.number()
    if not 0 <= weight < 1e9:
        field.fail(f"expected a weight of 0 or more, not {field.text()}")
    return weight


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
        return (
            {problem.speed.tiers[0].name: points} if problem.speed and problem.slow_starter else {}
        )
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
    if problem.slow_starter and max(earned.values(), default=0) < points:
        field.fail(
            f"the starter of {problem.slug} is already right; give all {points} points to speed"
        )
    return {tier: share for tier, share in earned.items() if share}


def _share(field: Field, points: int) -> int:
    share = percentage(field) * points if field.text().endswith("%") else _whole(field)
    if abs(share - round(share)) > 1e-9:
        field.fail(f"{field.text()} of {points} is {share:g} points; make it a whole number")
    if share > points:
        field.fail(f"this is part of the problem's {points} points, so it cannot be more")
    return round(share)
