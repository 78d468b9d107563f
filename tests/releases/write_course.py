"""Lets this checkout's course server store a small course, for test_stored_course.py.

    python -m tests.releases.write_course tests/releases/course-N

Run it before a release that changes the database, and never edit what it wrote.
"""

import sys
import tempfile
from pathlib import Path

from tests.course.hosted import Course, run_judge, solution, until

HW1 = """\
release: now
teams: roster
leaderboard: true
problems: {row_max: {points: 20, speed: {pass: 4, coalesced: 8}}}
manual: {report: 10}
"""
PROBLEM = "/assignments/hw1/problems/row_max/"


def use(course):
    prof, ann, bob, cy = course.join("prof", "ann", "bob", "cy")
    ann.result(ann.hand_in("row_max/accepted/warp_per_row.cu"))
    cy.result(cy.hand_in("row_max/accepted/baseline.cu"))
    bob.save(PROBLEM, solution("row_max/wrong_answer/starts_at_zero.cu"))
    bob.task(PROBLEM, kind="submit")
    assert bob.ask("POST", f"{PROBLEM}hints/", json={}).ok
    assert bob.ask(
        "POST", f"{PROBLEM}code/cuda/backups/", json={"text": "// old", "reason": "reset"}
    ).ok
    assert bob.post("/assignments/hw1/regrade/", problem="row_max", text="It nearly works.").ok
    assert prof.post("/requests/1/", answer="Half of the points.").ok
    assert prof.enter(course.page_of("bob"), {"scores.row_max": "10", "manual.report": "5"}).ok
    assert prof.enter(course.page_of("cy"), {"manual.report": "7.5"}, whole_team="on").ok
    assert prof.post("/submissions/2/void/", why="A test of voiding.").ok
    assert prof.post("/assignments/hw1/rejudge/", scope="all", why="A test of rejudging.").ok
    until(lambda: prof.post("/rejudges/1/", apply="").ok)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        course = Course(Path(folder, "course")).create(hw1=HW1).start()
        try:
            use(course)
        finally:
            course.stop()
        run_judge("course", "export", course.folder, "--out", sys.argv[1]).check_returncode()
