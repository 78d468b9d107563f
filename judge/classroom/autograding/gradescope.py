"""Gradescope's results.json."""

from typing import Any

from judge.classroom.autograding.scorecard import Scorecard
from judge.sandbox.isolation import probe_isolation


def results(scorecard: Scorecard) -> dict[str, Any]:
    """The format is plain text, because the default format would read <<<1, 32>>> as HTML."""
    tests = [
        {
            "name": row.name,
            "score": row.score,
            "max_score": row.part.points,
            "status": "passed" if row.passed else "failed",
            "output": row.detail,
            "extra_data": {"status": mark.status, "problem_hash": mark.task.problem.digest},
        }
        for mark in scorecard.marks
        for row in scorecard.rows_of(mark)
    ]
    judged = [mark.result for mark in scorecard.marks if mark.result]
    timed = [(result.problem, result.speed) for result in judged if result.speed]
    return {
        "score": scorecard.score,
        "execution_time": round(sum(result.seconds for result in judged)),
        "output": "\n".join([scorecard.headline(), *map(scorecard.heading, scorecard.marks)]),
        **dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text"),
        "stdout_visibility": "hidden",
        "extra_data": {"isolation": probe_isolation().level},
        "tests": tests,
        "leaderboard": [
            {
                "name": f"{slug}: {'modelled cost' if speed.modelled else 'time'} over baseline's",
                "value": round(speed.ratio, 3),
                "order": "asc",
            }
            for slug, speed in timed
        ],
    }
