"""The instructor's decisions about single students and teams: extensions, files and points.

They are in a file of their own, which the judge only reads. Every run applies them again.
"""

import difflib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import Student, team_key
from judge.classroom.times import due, is_length, length, moment
from judge.errors import UsageError
from judge.files.cache import content_key
from judge.files.document import Field, suggestion
from judge.files.text import read_text

FORMAT = 1
_KEYS = (
    *("extension", "submitted", "submission", "files", "scores", "manual"),
    *("bonus", "deduction", "excused", "total", "note"),
)
_YAML_ENDING = re.compile(r"(\.ya?ml|\.txt)+$", re.I)
_Complain = Callable[[Field, str], object]


@dataclass(frozen=True)
class Adjustment:
    deadline: datetime | None = None
    submitted: datetime | None = None
    submission: str | None = None  # the label of the one that counts, if there are several
    files: Mapping[str, str] = field(default_factory=dict)  # by slug
    scores: Mapping[str, float] = field(default_factory=dict)  # by slug; no late penalty applies
    manual: Mapping[str, float] = field(default_factory=dict)  # by the name of the manual part
    bonus: float = 0.0
    deduction: float = 0.0
    excused: frozenset[str] = frozenset()  # slugs and names of manual parts
    total: float | None = None
    note: str = ""  # the student reads it

    @property
    def digest(self) -> str:
        values = asdict(self) | {"excused": sorted(self.excused)}
        return content_key([json.dumps(values, default=str, sort_keys=True)])

    @property
    def total_hides_points(self) -> bool:
        return self.total is not None and bool(self.bonus or self.deduction)

    def on_top_of(self, team: "Adjustment") -> "Adjustment":
        """A member's entry wins over the team's. Bonuses, deductions and notes add up."""
        return Adjustment(
            self.deadline or team.deadline,
            self.submitted or team.submitted,
            self.submission or team.submission,
            {**team.files, **self.files},
            {**team.scores, **self.scores},
            {**team.manual, **self.manual},
            team.bonus + self.bonus,
            team.deduction + self.deduction,
            team.excused | self.excused,
            team.total if self.total is None else self.total,
            " ".join(filter(None, (team.note, self.note))),
        )


def adjustments_path(assignment: Assignment) -> Path:
    """`hw1.adjustments.yaml` for `hw1.yaml`, unless only `hw1.adjustments.yml` exists."""
    usual, short = (assignment.path.with_suffix(f".adjustments.{end}") for end in ("yaml", "yml"))
    return short if short.exists() and not usual.exists() else usual


def read_entries(
    assignment: Assignment, students: Sequence[Student], unknown: _Complain = Field.fail
) -> tuple[dict[Student, Adjustment], dict[str, Adjustment]]:
    """The file's entries for students, and for teams by their keys.

    `unknown` is told of each entry that names nobody.
    """
    path = adjustments_path(assignment)
    _refuse_similar_names(assignment, path)
    lines = read_text(path).splitlines() if path.exists() else []
    if not any(line.partition("#")[0].strip() for line in lines):
        return {}, {}
    top = Field.read(path).versioned(FORMAT, [], ["students", "teams"])
    own = {
        student: read_adjustment(entry, assignment)
        for student, entry in _entries_by_student(top.get("students"), students, unknown).items()
    }
    teams = {team_key(student.team): student.team for student in students if student.team}
    shared: dict[str, Adjustment] = {}
    for name, entry in _entries(top.get("teams")).items():
        if (key := team_key(name)) not in teams:
            unknown(entry, f"there is no such team; {suggestion(name, teams.values())}")
        shared[key] = shared.get(key, Adjustment()).on_top_of(read_adjustment(entry, assignment))
    return own, shared


def read_adjustments(
    assignment: Assignment, students: Sequence[Student]
) -> dict[Student, Adjustment]:
    path, (found, shared) = adjustments_path(assignment), read_entries(assignment, students)
    for member in students:
        if of_team := shared.get(team_key(member.team)):
            found[member] = found.get(member, Adjustment()).on_top_of(of_team)
    for student, adjustment in found.items():
        if adjustment.total_hides_points:
            raise UsageError(
                f"{path}: {student.id} has a final `total` and also a bonus or a deduction, which "
                "would have no effect; keep one of them."
            )
    return found


def _entries_by_student(
    listed: Field | None, students: Sequence[Student], unknown: _Complain
) -> dict[Student, Field]:
    directory = Directory(students)
    found: dict[Student, Field] = {}
    for name, entry in _entries(listed).items():
        if (student := directory.find(name)) is None:
            near = suggestion(name, [student.id for student in students])
            fix = near if near.endswith("?") else "use a name from the first column of grades.csv"
            unknown(entry, f"this is not one student of the class; {fix}")
            continue
        if student in found:
            entry.fail(f"{student.id} already has an entry; merge the two")
        found[student] = entry
    return found


def _entries(listed: Field | None) -> dict[str, Field]:
    return listed.entries() if listed and listed.node.value else {}


def _refuse_similar_names(assignment: Assignment, path: Path) -> None:
    """Otherwise the decisions in a file such as `hw1-adjustments.yaml` would be ignored."""
    own = _letters(assignment.path.stem)
    for other in sorted(path.parent.iterdir()):
        stem = _YAML_ENDING.sub("", other.name)
        name = _letters(stem)
        if other.name in (path.name, assignment.path.name) or stem[:1] in ("", ".", "#"):
            continue
        owner = stem.removesuffix(".adjustments")
        if owner not in (stem, assignment.path.stem) and any(
            (path.parent / f"{owner}.{end}").is_file() for end in ("yaml", "yml")
        ):
            continue  # it belongs to that other assignment
        if name.startswith(own) or name.endswith(own):
            rest = name.removeprefix(own) if name.startswith(own) else name.removesuffix(own)
        else:
            rest = "" if path.exists() else name
        alike = difflib.SequenceMatcher(None, rest, "adjustments").ratio() >= 0.7
        # With digits it belongs to another assignment: hw10 is not hw1.
        meant = rest.isalpha() and alike and (stem != other.name or rest == "adjustments")
        if meant and other.is_file() and not other.name.endswith("~"):
            fix = "move its entries there and delete it" if path.exists() else "rename it to that"
            raise UsageError(
                f"{other} would be ignored. The adjustments of {assignment.path.name} are read "
                f"only from {path.name}; {fix}."
            )


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def read_adjustment(entry: Field, assignment: Assignment) -> Adjustment:
    keys = entry.record([], _KEYS)
    slugs, most = [task.slug for task in assignment.tasks], assignment.total_points
    files, scores = (keys[key].entries(slugs) if key in keys else {} for key in ("files", "scores"))
    if "manual" in keys and not assignment.manual:
        keys["manual"].fail(f"{assignment.path} has no `manual` parts; add them there first")
    manual = keys["manual"].entries(assignment.manual) if "manual" in keys else {}
    return Adjustment(
        _extended(keys["extension"], assignment) if "extension" in keys else None,
        moment(keys["submitted"], assignment.timezone) if "submitted" in keys else None,
        keys["submission"].text() if "submission" in keys else None,
        {slug: file.text() for slug, file in files.items()},
        {slug: _points(score, assignment.task(slug).points) for slug, score in scores.items()},
        {name: _points(score, assignment.manual[name]) for name, score in manual.items()},
        _points(keys["bonus"], most) if "bonus" in keys else 0.0,
        _points(keys["deduction"], most) if "deduction" in keys else 0.0,
        _excused(keys["excused"], assignment) if "excused" in keys else frozenset(),
        _points(keys["total"], most) if "total" in keys else None,
        keys["note"].text() if "note" in keys else "",
    )


def _extended(extension: Field, assignment: Assignment) -> datetime:
    if assignment.deadline is None:
        extension.fail(f"{assignment.path} has no deadline to extend")
    if is_length(extension):
        return assignment.deadline + length(extension)
    if (until := due(extension, assignment.timezone)) < assignment.deadline:
        extension.fail("this is earlier than the assignment's deadline; check the date")
    return until


def _excused(excused: Field, assignment: Assignment) -> frozenset[str]:
    if excused.is_list:
        return frozenset(item.choice(assignment.maxima) for item in excused.items())
    if excused.text() in assignment.maxima:
        return frozenset([excused.text()])
    return frozenset(assignment.maxima if excused.flag() else ())


def _points(score: Field, most: int) -> float:
    if "/" in score.text() or "%" in score.text():  # it would be read as a division
        score.fail(f"give the points alone, not '{score.text()}'")
    if not 0 <= (points := score.number()) <= most:
        score.fail(f"expected 0 to {most} points, not {score.text()}")
    return points
