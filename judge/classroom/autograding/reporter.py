"""Results for classroom-resources/autograding-grading-reporter.

The reporter calls each source of results a "runner". Its table scores a runner by how many of its
tests passed, and ignores their points. So we make each part a runner, and the table then agrees
with the grade.
"""

import base64
import json
import re
from collections.abc import Sequence

from judge.classroom.assignment import Assignment
from judge.classroom.autograding.actions import without_commands
from judge.classroom.autograding.scorecard import Row, Scorecard, shortened

# In one environment variable. Linux allows 128 KiB, and JSON can need 12 bytes for a character.
_DETAIL_CHARACTERS = 7000


def runner_names(assignment: Assignment) -> list[str]:
    """One for each part, in order. They hold only letters and digits, and differ in upper case."""
    names: list[str] = []
    for slug, part in ((task.slug, part) for task in assignment.tasks for part in task.parts):
        words = re.findall("[A-Za-z0-9]+", f"{slug} {part.name or 'correct'}")
        name = "".join(word.capitalize() for word in words)
        name = name if name[:1].isalpha() else f"Part{name}"
        while name.upper() in ("RESULT", *map(str.upper, names)):
            name += str(len(names) + 1)
        names.append(name)
    return names


def step_outputs(scorecard: Scorecard) -> dict[str, str]:
    """An output for each runner, and `result` with all the parts. Empty if undecided."""
    if scorecard.score is None:
        return {}
    rows = scorecard.rows
    named = zip(runner_names(scorecard.assignment), rows, strict=True)
    return {"result": _payload(rows), **{name: _payload([row]) for name, row in named}}


def _payload(rows: Sequence[Row]) -> str:
    room = _DETAIL_CHARACTERS // max(1, sum(not row.passed for row in rows))
    tests = [
        {
            "name": without_commands(row.name),
            "status": "pass" if row.passed else "fail",
            "score": row.score,
            "test_code": "" if row.passed else without_commands(shortened(row.detail, room)),
            "line_no": 0,
        }
        for row in rows
    ]
    payload = {
        "version": 1,
        "status": "pass" if all(row.passed for row in rows) else "fail",
        "max_score": sum(row.part.points for row in rows),
        "tests": tests,
    }
    return base64.b64encode(json.dumps(payload).encode()).decode()
