"""Gradescope's results.json."""

from typing import Any

from judge.classroom.autograding.scorecard import Scorecard
from judge.sandbox.isolation import probe_isolation


def results(gpu: Scorecard) -> dict[str, Any]:
    """All of it is marked as text: the default format would read <<<1, 32>>> as HTML."""
    tests = [
        {
            "name": row.part.name,
            "score": row.score,
            "max_score": row.part.points,
            "status": row.state,
            "output": row.detail,
            "extra_data": {"status": mark.status, "problem_hash": mark.task.problem.digest},
        }
        for mark in gpu.marks
        for row in gpu.rows_of(mark)
    ]
    judged = [mark.result for mark in gpu.marks if mark.result]
    timed = [(result.problem, result.speed) for result in judged if result.speed]
    return {
        "score": gpu.score,
        "execution_time": round(sum(result.seconds for result in judged)),
        "output": "\n".join([gpu.headline(), *map(gpu.heading, gpu.marks)]),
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
