"""Results for classroom-resources/autograding-grading-reporter.

Its table gives a runner the share of its tests that passed, whatever their scores. So that the
table agrees with the grade, each part is a runner of its own.
"""

import base64
import json
import re
from collections.abc import Sequence

from judge.classroom.assignment import Assignment
from judge.classroom.autograding.actions import defused
from judge.classroom.autograding.scorecard import Row, Scorecard, parts_of, shortened

_DETAIL_CHARACTERS = 7000  # in one variable. Linux allows 128 KiB, and JSON may take 12 a character


def runner_names(assignment: Assignment) -> list[str]:
    """One for each part, in order: letters and digits, distinct even in capitals."""
    names: list[str] = []
    for part in (part for task in assignment.tasks for part in parts_of(task)):
        words = re.findall("[A-Za-z0-9]+", f"{part.slug} {part.tier or 'correct'}")
        name = "".join(word.capitalize() for word in words)
        name = name if name[:1].isalpha() else f"Part{name}"
        while name.upper() in ("RESULT", *map(str.upper, names)):
            name += str(len(names) + 1)
        names.append(name)
    return names


def step_outputs(gpu: Scorecard) -> dict[str, str]:
    """An output for each runner, and `result` with all the parts. None if undecided."""
    if gpu.score is None:
        return {}
    rows = gpu.rows
    named = zip(runner_names(gpu.assignment), rows, strict=True)
    return {"result": _payload(rows), **{name: _payload([row]) for name, row in named}}


def _payload(rows: Sequence[Row]) -> str:
    room = _DETAIL_CHARACTERS // max(1, sum(not row.passed for row in rows))
    tests = [
        {
            "name": defused(row.part.name),
            "status": "pass" if row.passed else "fail",
            "score": row.score,
            "test_code": "" if row.passed else defused(shortened(row.detail, room)),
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
