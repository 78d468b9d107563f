"""Classroom 50's result.json."""

import os
from datetime import UTC, datetime
from typing import Any

from judge.classroom.autograding.scorecard import Scorecard
from judge.errors import UsageError

_VARIABLES = {
    "classroom": "CLASSROOM",
    "assignment": "ASSIGNMENT",
    "submission": "SUBMISSION_TAG",
    "commit": "COMMIT_URL",
    "release": "RELEASE_URL",
}


def submission_facts() -> dict[str, str]:
    """What the runner's environment says about this submission."""
    if unset := [name for name in _VARIABLES.values() if not os.environ.get(name)]:
        raise UsageError(
            f"These variables are not set: {', '.join(unset)}. Classroom 50's runner sets them. "
            "Anywhere else, leave out --for classroom50."
        )
    facts = {field: os.environ[name] for field, name in _VARIABLES.items()}
    return facts | {
        "review": os.environ.get("REVIEW_URL") or facts["commit"],
        "owner": os.environ.get("OWNER") or os.environ.get("USERNAME") or "unknown",
        "assignment_type": os.environ.get("ASSIGNMENT_TYPE") or "individual",
    }


def result(scorecard: Scorecard, facts: dict[str, str]) -> dict[str, Any]:
    tests = [
        {
            "test-name": row.name,
            "passed": row.passed,
            "score": row.score,
            "max-score": row.part.points,
            "problem-hash": mark.task.problem.digest,
        }
        for mark in scorecard.marks
        for row in scorecard.rows_of(mark)
    ]
    return {
        "schema": "classroom50/result/v1",
        **facts,
        "datetime": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}",
        "score": scorecard.score,
        "max-score": scorecard.assignment.points,
        "tests": tests,
    }
