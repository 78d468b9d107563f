"""A student's week and an instructor's, in a browser. JUDGE_SHOTS is a folder for screenshots."""

import os
from datetime import UTC, datetime, timedelta

import pytest

from tests.course.hosted import PASSWORD, PRIVATE, gate, rows, solution, until
from tests.web.served import press, write

expect = pytest.importorskip("playwright.sync_api").expect

SLOW, FAST = "row_max/accepted/baseline.cu", "row_max/accepted/warp_per_row.cu"
MISTAKEN = "row_max/wrong_answer/starts_at_zero.cu"
HOMEWORK = """\
title: Homework {number}
release: {release}
deadline: {deadline:%Y-%m-%d %H:%M} +00:00
late: {{penalty: 10%, per: day, cutoff: 5 days, bank: late-days.yaml}}
teams: roster
leaderboard: true
problems: {{row_max: {{points: 20, speed: {{pass: 4, coalesced: 8}}}}, {other}: 10}}
manual: {{report: 10}}
"""


@pytest.fixture
def course(new_course):
    """Homework 1 was due yesterday. Homework 2 is not released."""
    due = datetime.now(UTC) - timedelta(hours=30)
    made = new_course().create(
        hw1=HOMEWORK.format(number=1, release="now", deadline=due, other="reduction"),
        hw2=HOMEWORK.format(
            number=2, release="2999-01-01", deadline=due.replace(year=3000, day=1), other="relu"
        ),
    )
    made.write("assignments/late-days.yaml", "days: 3\nassignments: [hw1.yaml, hw2.yaml]\n")
    return made.start()


def look(page, name):
    """Nothing may run off the side of a phone's screen."""
    for label, width in (("phone", 390), ("desk", 1280)):
        page.set_viewport_size({"width": width, "height": 760})
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name
        if folder := os.environ.get("JUDGE_SHOTS"):
            page.screenshot(path=f"{folder}/{label}-{name}.png", full_page=True)


def join(context, course, name):
    page = context.new_page()
    page.goto(course.invitations(name)[name])
    page.get_by_label("Choose a password").fill(PASSWORD)
    page.get_by_label("Type it again").fill(PASSWORD)
    look(page, "invitation")
    click(page, "Join the course")
    return page


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, *names):
    for name in names:
        page.get_by_role("link", name=name, exact=True).first.click()
        page.wait_for_load_state()


def test_a_students_week(context, course):
    page = join(context, course, "bob")
    expect(page.locator("main")).to_contain_text("3 late days left")
    expect(page.locator("main")).not_to_contain_text("Homework 2")
    follow(page, "Homework 1", "Row max")
    press(page, "Submit")
    expect(page.locator("#output")).to_contain_text("still the starter")
    write(page, solution(MISTAKEN))
    press(page, "Run")
    expect(page.locator("#output")).to_contain_text("output")
    press(page, "Submit")
    expect(page.locator("#output")).to_contain_text("Wrong answer")
    look(page, "workbench")
    follow(page, "See it in the viewer →")
    page.wait_for_selector("#output[aria-busy=false]", state="attached")
    expect(page.locator("#output [role=alert]")).to_have_count(0)
    follow(page, "Code")
    write(page, solution(SLOW))
    press(page, "Submit")
    expect(page.locator("#output")).to_contain_text("Accepted")

    follow(page, "Homework 1")
    expect(page.locator("#total")).to_have_text("16 / 40 so far")
    page.get_by_label("Files").set_input_files(PRIVATE / "solutions" / FAST)
    click(page, "Hand in")
    expect(page.locator("#output")).to_contain_text("Tier: coalesced")
    look(page, "submission")
    follow(page, "Homework 1")
    expect(page.locator("#total")).to_have_text("20 / 40 so far")
    expect(page.locator("main")).to_contain_text("1 late day left")
    page.get_by_text("Ask for a regrade").click()
    page.get_by_label("What is wrong").fill("My report is <em>not</em> graded.")
    click(page, "Send the request")
    expect(page.locator("#requests")).to_contain_text("<em>not</em> graded")
    look(page, "assignment")

    follow(page, "Account")
    page.get_by_label("On leaderboards").fill("Warp 9")
    click(page, "Change the nickname")
    click(page, "Make a token")
    expect(page.locator("#token")).to_contain_text("judge_")
    look(page, "account")
    click(page, "Sign out")
    page.goto(f"{course.url}/assignments/hw1/leaderboard/")
    page.get_by_label("Username").fill("bob")
    page.get_by_label("Password").fill(PASSWORD)
    look(page, "sign-in")
    click(page, "Sign in")
    expect(page.locator(".board .own")).to_contain_text("Warp 9")
    follow(page, "Assignments")
    look(page, "home")


def test_submit_does_not_wait_for_a_test_that_is_in_the_queue(context, new_course):
    course = new_course(jobs=1).create(hw1="release: now\nproblems: {row_max: 10}\n")
    closed = gate(course)
    [ann] = course.start().join("ann")
    ann.hand_in(SLOW)
    page = join(context, course, "bob")
    follow(page, "hw1", "Row max")
    jobs = "SELECT state FROM course_job WHERE id > 1 ORDER BY id"
    for text, button, states in [
        (MISTAKEN, "Test", ["waiting"]),
        (MISTAKEN, "Submit", ["cancelled", "waiting"]),
        (SLOW, "Submit", ["cancelled", "waiting", "waiting"]),
    ]:
        write(page, solution(text))
        click(page, button)
        until(lambda states=states: [state for (state,) in course.query(jobs)] == states)
    expect(page.get_by_role("button", name="Cancel")).to_be_hidden()
    closed.unlink()
    expect(page.locator("#output")).to_contain_text("Accepted")
    assert course.query(jobs) == [("cancelled",), ("done",), ("done",)]


def test_an_instructors_week(context, course):
    ann, bob, cy = course.join("ann", "bob", "cy")
    copied = "reduction/accepted/streaming.cu"
    work = [(ann, FAST), (bob, MISTAKEN), (cy, SLOW), (ann, copied), (bob, copied)]
    for student, file in work:
        student.result(student.hand_in(file, "hw1"))
    assert bob.post("/assignments/hw1/regrade/", problem="row_max", text="I was ill.").ok

    page = join(context, course, "prof")
    expect(page.locator("#assignments")).to_contain_text("Hidden until")
    follow(page, "Homework 1", "Class")
    expect(page.locator("#failures")).to_contain_text("Wrong answer")
    look(page, "class")
    follow(page, "See one", "#2")
    expect(page.locator(".source")).to_contain_text("float most = 0;")
    expect(page.locator("#output")).to_contain_text("Smallest failing input")
    look(page, "failed-submission")

    follow(page, "Requests")
    look(page, "requests")
    follow(page, "Bob Ray")
    page.get_by_label("Extension").fill("two dyas")
    page.get_by_label("report, of 10").fill("9")
    page.get_by_label("Why").fill("A doctor's note.")
    click(page, "Save")
    expect(page.get_by_role("alert")).to_contain_text("extension")
    page.get_by_label("Extension").fill("2 days")
    click(page, "Save")
    expect(page.locator("#total")).to_have_text("19 / 40")
    expect(page.locator("main")).to_contain_text("3 late days left")
    look(page, "student")
    follow(page, "Answer it")
    page.get_by_label("Your answer").fill("You have two more days.")
    click(page, "Send the answer")
    assert "You have two more days." in bob.get("/assignments/hw1/").text

    follow(page, "Assignments", "Homework 1", "Similarity")
    click(page, "Compare the submissions that count")
    expect(page.locator(".matches").last).to_contain_text("Bob Ray")
    look(page, "similarity")
    follow(page, "Leaderboard")
    look(page, "leaderboard")
    follow(page, "#1")
    page.get_by_label("Why").fill("It reads the clock.")
    click(page, "Take it off the leaderboard")
    follow(page, "Homework 1", "Leaderboard")
    expect(page.locator(".board td a")).to_have_text(["#3"])

    follow(page, "Class")
    page.get_by_label("Problem").select_option("row_max")
    page.get_by_label("Why").fill("A check.")
    click(page, "Judge again")
    expect(page.get_by_role("status")).to_contain_text("This is a preview")
    look(page, "rejudge")
    click(page, "Apply")
    follow(page, "log")
    for words in ("A doctor's note.", "It reads the clock.", "Rejudge applied"):
        expect(page.locator("#log")).to_contain_text(words)
    look(page, "log")
    for name in ("Queue", "People", "Submissions", "Gradebook"):
        follow(page, name)
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        look(page, name.lower())
    with page.expect_download() as download:
        follow(page, "Download CSV")
    assert [row["hw1"] for row in rows(download.value.path().read_text())] == ["", "19", "", ""]
