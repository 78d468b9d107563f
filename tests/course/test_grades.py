import re
import shutil
from datetime import UTC, datetime, timedelta

import yaml

from tests.course.hosted import ROSTER, gate, rows, run_judge, solution, until

RIGHT, WRONG = "vector_add/accepted/baseline.cu", "vector_add/wrong_answer/ignores_block_index.cu"
SLOW, FAST = "row_max/accepted/baseline.cu", "row_max/accepted/warp_per_row.cu"
MISTAKEN = "row_max/wrong_answer/starts_at_zero.cu"


def late_homework(hours, problems):
    deadline = datetime.now(UTC) - timedelta(hours=hours)
    return (
        f"release: now\ndeadline: {deadline:%Y-%m-%d %H:%M:%S} +00:00\nmissing: zero\n"
        f"late: {{penalty: 15%, per: day, bank: late-days.yaml}}\n{problems}\n"
    )


def test_the_server_and_judge_grade_give_the_same_grades(new_course, tmp_path):
    """With teams, partial credit, tiers, lateness, a bank of late days and staff's entries."""
    first = """\
teams: roster
problems: {vector_add: 10, row_max: {points: 20, speed: {pass: 4, coalesced: 8}, groups: equal}}
manual: {report: 10}"""
    course = new_course().create(
        hw1=late_homework(30, first), hw2=late_homework(5, "problems: {vector_add: 10}")
    )
    bank = "days: 2\nstudents: {bob: 1}\nassignments: [hw1.yaml, hw2.yaml]\n"
    course.write("assignments/late-days.yaml", bank)
    offline = shutil.copytree(course.folder, tmp_path / "offline")
    prof, *students = course.start().join("prof", "ann", "bob", "cy", "dee")
    people = dict(zip(["ann", "bob", "cy", "dee"], students, strict=True))
    work = {  # the later homework comes in first, and has to give up Ann's days
        "hw2": {"ann": [RIGHT], "bob": [WRONG], "cy": [RIGHT]},
        "hw1": {"ann": [RIGHT, FAST], "bob": [MISTAKEN], "cy": [RIGHT], "dee": [SLOW]},
    }
    entries = {
        "ann": {"manual": {"report": 8.5}, "bonus": 1},
        "bob": {"excused": ["report"], "scores": {"vector_add": 3}},
        "cy": {"manual": {"report": 7}, "extension": "1 day"},
        "dee": {"manual": {"report": 7}, "deduction": 0.5},
    }
    sent = []
    for name, handed in work.items():
        for student, files in handed.items():
            for file in files:
                sent.append(people[student].hand_in(file, name))
                (folder := offline / name / student).mkdir(parents=True, exist_ok=True)
                (folder / f"{file.split('/')[0]}.cu").write_text(solution(file))
    for student, own in entries.items():
        form = {key: value for key, value in own.items() if not isinstance(value, dict)}
        for key in own.keys() - form.keys():
            form |= {f"{key}.{part}": points for part, points in own[key].items()}
        assert prof.enter(course.page_of(student), form).status_code == 302
    for number in sent:
        prof.result(number)

    now = datetime.now(UTC).isoformat()
    for name in ("hw1", "hw2"):
        own = {
            each: {"submitted": now, **(entries[each] if name == "hw1" else {})} for each in people
        }
        (offline / f"assignments/{name}.adjustments.yaml").write_text(yaml.dump({"students": own}))
        with (offline / f"assignments/{name}.yaml").open("a") as file:
            file.write("device: sim\n")
        (ledger := offline / f"{name}-out/ledger").mkdir(parents=True)  # for the same cases
        (ledger / "seed.json").write_text(f'{{"format": 1, "seed": {course.seed(name)}}}')
        graded = run_judge(
            *("grade", offline / f"assignments/{name}.yaml", offline / name, "--no-similarity"),
            *("--roster", offline / "roster.csv", "--out", offline / f"{name}-out"),
        )
        assert graded.returncode == 0, graded.stderr
        theirs = rows((offline / f"{name}-out/grades.csv").read_text())
        ours = rows(prof.get(f"/assignments/{name}/grades.csv").text)
        for column in theirs[0].keys() - {"submitted", "time_source", "late", "attention"}:
            assert [row[column] for row in ours] == [row[column] for row in theirs], column
    assert prof.totals("hw2") == {"ann": "8.5", "bob": "0", "cy": "10", "dee": "0"}
    assert (prof.totals()["ann"], prof.totals()["cy"]) == ("39.5", "33")


def test_the_best_submission_counts_and_each_change_is_logged(new_course):
    course = new_course().create(hw1="release: now\nproblems: {vector_add: 10}\n").start()
    prof, ann = course.join("prof", "ann")
    for file, total in [(WRONG, "0"), (RIGHT, "10"), (WRONG, "10")]:
        ann.result(ann.hand_in(file))
        assert prof.totals()["ann"] == total
    page = course.page_of("ann")
    assert "Say why" in prof.enter(page, deduction="2", why=" ").text
    assert prof.enter(page, {"scores.vector_add": "ten"}).status_code == 400
    assert prof.enter(page, deduction="2.5", why="Copied a line.").status_code == 302
    assert "Someone else" in prof.post(page, basis="old", bonus="1", why="x").text
    course.write("assignments/hw1.yaml", "release: now\nproblems: {vector_add: 20}\n")
    until(lambda: prof.totals()["ann"] == "17.5")
    log = course.query("SELECT who, why, after FROM course_logentry WHERE what = 'Grade'")
    assert log == [
        ("ann", "Submission 1 to vector_add was judged: wrong_answer.", "0 (vector_add 0)"),
        ("ann", "Submission 2 to vector_add was judged: accepted.", "10 (vector_add 10)"),
        ("prof", "Copied a line.", "7.5 (vector_add 10)"),
        ("the course's files", "Changed: assignments/hw1.yaml.", "17.5 (vector_add 20)"),
    ]


def test_a_file_with_a_mistake_changes_nothing_and_only_staff_are_told(new_course):
    course = new_course().create(hw1="release: now\nproblems: {row_max: 10}\n").start()
    prof, ann = course.join("prof", "ann")
    course.write("assignments/problems/row_max/problem.yaml", "titel: Row max\n")
    until(lambda: "problem.yaml:1" in prof.get("/").text)
    page = ann.get("/assignments/hw1/").text
    assert "Row max" in page and "mistake" not in page
    assert ann.result(ann.hand_in(SLOW))["verdict"] == "accepted"


def test_staff_hear_of_a_renamed_assignment_and_of_one_that_cannot_be_judged(new_course):
    course = new_course().create(hw1="release: now\nproblems: {vector_add: 10}\n").start()
    prof, ann = course.join("prof", "ann")
    ann.result(ann.hand_in(RIGHT))
    moved = (file := course.folder / "assignments/hw1.yaml").rename(file.with_stem("week1"))
    course.write("assignments/hw2.yaml", "device: musa\nproblems: [relu]\n")
    for words in ("submissions to hw1 count for nothing", "hw2 is judged on musa"):
        until(lambda words=words: words in prof.get("/").text)
    until(lambda: "Assignment removed" in prof.get("/log/").text)
    stuck = prof.hand_in("relu/accepted/baseline.cu")
    moved.rename(file)
    course.write("assignments/hw2.yaml", "problems: [relu]\n")
    assert prof.result(stuck)["verdict"] == "accepted"
    until(lambda: prof.totals()["ann"] == "10")


TEAMWORK = "release: now\nmissing: zero\nteams: roster\nproblems: {vector_add: 10}\n"


def test_a_team_keeps_a_leavers_work_and_gets_none_from_staff(new_course):
    course = new_course().create(hw1=TEAMWORK)
    course.write(
        "roster.csv", ROSTER.replace("A,\n", "A,Blue\n") + "tia,Tia,tia@example.edu,A,Blue\n"
    )
    course.write("assignments/hw1.adjustments.yaml", "students: {cy: {bonus: 1}}")
    prof, tia, ann, cy = course.start().join("prof", "tia", "ann", "cy")
    for sender in (cy, tia):
        sender.result(sender.hand_in(RIGHT))
    assert ann.get("/submissions/2/").status_code == 404
    course.write("roster.csv", re.sub("cy,.*\n", "", (course.folder / "roster.csv").read_text()))
    until(lambda: "not one student" in prof.get("/").text)
    course.stop()
    course.start()
    assert prof.totals() == {"ann": "0", "bob": "0", "dee": "10"}


def test_a_teams_entries_follow_its_members(new_course):
    course = new_course().create(hw1=TEAMWORK)
    course.write("assignments/hw1.adjustments.yaml", "teams: {Red: {bonus: 7}}")
    [prof] = course.start().join("prof")
    assert prof.enter(course.page_of("dee"), team="Blue").ok
    assert prof.enter(course.page_of("bob"), team="Red").ok
    assert prof.totals() == {"ann": "0", "bob": "7", "cy": "7", "dee": "0"}
    for ticked, mate in [({}, "7"), ({"whole_team": "on"}, "5")]:
        assert prof.enter(course.page_of("cy"), ticked, deduction="2").ok
        assert (prof.totals()["cy"], prof.totals()["bob"]) == ("5", mate)


def test_late_work_is_not_final_while_its_late_days_are_in_doubt(new_course):
    course = new_course().create(
        hw1=late_homework(5, "problems: {row_max: 10}\nmanual: {report: 5}"),
        hw2=late_homework(4, "problems: {vector_add: 10}"),
    )
    course.write("assignments/late-days.yaml", "days: 1\nassignments: [hw1.yaml, hw2.yaml]\n")
    course.write(
        "assignments/hw2.adjustments.yaml", "students: {ann: {submitted: 2020-01-01 10:00Z}}"
    )
    closed = gate(course)
    prof, ann = course.start().join("prof", "ann")
    first = ann.hand_in(SLOW)
    ann.result(ann.hand_in(RIGHT))
    assert prof.totals("hw2")["ann"] == ""
    closed.unlink()
    ann.result(first)
    assert prof.totals("hw2")["ann"] == "8.5"
    assert prof.enter(course.page_of("ann"), {"manual.report": "5"}).ok
    course.write("assignments/hw1.yaml", late_homework(5, "problems: {row_max: 10}"))
    until(lambda: prof.totals()["ann"] == "")  # her entry names a part that is gone
    assert prof.totals("hw2")["ann"] in ("", "8.5")
    assert prof.enter(course.page_of("ann"), extension="9999-12-31").ok
    assert (prof.totals()["ann"], prof.totals("hw2")["ann"]) == ("10", "10")
    assert ann.get("/").ok


def test_a_result_that_did_not_try_every_group_holds_its_partial_credit(new_course):
    course = new_course().create(hw1="release: now\nproblems: {row_max: 12}\n").start()
    prof, ann = course.join("prof", "ann")
    ann.result(ann.hand_in(MISTAKEN))
    assert prof.totals()["ann"] == "0"
    course.write("assignments/hw1.yaml", "release: now\nproblems: {row_max: 12}\ngroups: equal\n")
    until(lambda: prof.totals()["ann"] == "")
    assert "Rejudge it" in prof.get("/assignments/hw1/grades/").text


def test_nothing_that_was_typed_is_lost(new_course):
    course = new_course().create(hw1=TEAMWORK).start()
    prof, tia, ann = course.join("prof", "tia", "ann")
    for text in ("First.", "Second."):
        assert ann.post("/assignments/hw1/regrade/", problem="vector_add", text=text).ok
    assert prof.post("/requests/1/", answer="No.").ok and tia.post("/requests/1/", answer="Yes.").ok
    assert course.query("SELECT text, answer FROM course_regraderequest") == [
        ("First.\n\nSecond.", "No.\n\ntia: Yes.")
    ]
    assert 'value="stale"' in prof.enter(course.page_of("ann"), basis="stale", why="").text


def test_a_rejudge_changes_nothing_until_it_is_applied(new_course):
    course = new_course().create(hw1="release: now\nproblems: {row_max: 10}\n")
    definition = course.folder / "assignments/problems/row_max/problem.yaml"
    strict = definition.read_text()
    lax = re.sub(r"advice:\n.*\n", "", strict.replace("[-1000, 1000]", "[0, 1000]"))
    definition.write_text(lax.replace("-4]]", "2]]"))
    prof, ann, bob = course.start().join("prof", "ann", "bob")
    for student, file in [(ann, SLOW), (bob, MISTAKEN)]:
        assert student.result(student.hand_in(file))["verdict"] == "accepted"
    definition.write_text(strict)
    until(lambda: "changed after 2 of" in prof.get("/assignments/hw1/grades/").text)
    for number, choice, total in [(1, "discard", "10"), (2, "apply", "0")]:
        assert prof.post("/assignments/hw1/rejudge/", scope="outdated", why="Negatives.").ok
        page = f"/rejudges/{number}/"
        preview = until(lambda page=page: "a preview" in (text := prof.get(page).text) and text)
        assert "0 (row_max 0)" in preview and "Bob Ray" in preview and "Lee" not in preview
        assert prof.totals()["bob"] == "10" and bob.state(2)["result"]["verdict"] == "accepted"
        assert prof.post(page, {choice: ""}).status_code == 302
        assert (prof.totals()["ann"], prof.totals()["bob"]) == ("10", total)
    assert prof.post("/rejudges/1/", apply="").status_code == 400
    assert bob.state(2)["result"]["verdict"] == "wrong_answer"
    assert "Rejudge 2: Negatives." in prof.get(course.page_of("bob")).text


def test_a_failure_of_the_judge_is_listed_and_is_no_zero(new_course):
    course = new_course().create(hw1="release: now\nmissing: zero\nproblems: {row_max: 10}\n")
    broken = "def reference(input):\n    raise ValueError('PRIVATE')\n"
    course.write("assignments/problems/row_max/reference.py", broken)
    prof, ann = course.start().join("prof", "ann")
    result = ann.result(ann.hand_in(SLOW))
    assert result["verdict"] == "judge_error" and "PRIVATE" not in str(result)
    assert (prof.totals()["ann"], prof.totals()["bob"]) == ("", "0")
    assert "PRIVATE" in prof.get("/queue/").text
    assert "It is not a zero" in ann.get("/assignments/hw1/").text


def test_moving_a_student_between_teams_moves_the_points(new_course):
    course = new_course().create(hw1="release: now\nteams: roster\nproblems: {vector_add: 10}\n")
    prof, ann, cy, dee = course.start().join("prof", "ann", "cy", "dee")
    cy.result(cy.hand_in(RIGHT))
    assert prof.totals() == {"ann": "", "bob": "", "cy": "10", "dee": "10"}
    assert [each.get("/submissions/1/").status_code for each in (ann, dee)] == [404, 200]
    assert prof.enter(course.page_of("dee"), team="Blue").ok
    assert prof.enter(course.page_of("ann"), team="red", bonus="1", whole_team="on").ok
    assert prof.totals() == {"ann": "11", "bob": "", "cy": "11", "dee": ""}
    assert [each.get("/submissions/1/").status_code for each in (ann, dee)] == [200, 404]
