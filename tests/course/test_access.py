"""Who can reach what. One test walks every route, so that a new one cannot be forgotten."""

import html
import http.client
import os
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest

from tests.course.hosted import PASSWORD, Course, Visitor, run_judge, solution, until

HW1 = """\
release: now
leaderboard: true
problems:
  row_max: {points: 20, speed: {pass: 4, coalesced: 8}}
manual: {report: 10}
"""
EXAM = "title: UNRELEASED\nrelease: 2999-01-01 09:00 +00:00\nproblems: {relu: 10}\n"
PROBLEM = "/assignments/hw1/problems/row_max/"
IMAGE = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'

OPEN = {"sign-in", "sign-out", "invitation"}
FOR_STAFF = {
    *("gradebook/", "gradebook.csv", "requests/", "requests/<number>/", "log/", "queue/"),
    "submissions/",
    *(f"assignments/<name>/{page}" for page in ("grades/", "grades.csv", "similarity/")),
    "assignments/<name>/students/<number>/",
}
FOR_INSTRUCTORS = {
    *("people/", "rejudges/<number>/", "assignments/<name>/rejudge/", "submissions/<number>/void/")
}
LIST_ROUTES = """
import django; django.setup()
from judge.course.urls import urlpatterns
def walk(patterns, start):
    for each in patterns:
        route = start + str(each.pattern)
        walk(each.url_patterns, route) if hasattr(each, "url_patterns") else print(route)
walk(urlpatterns, "")
"""


@pytest.fixture(scope="module")
def class_(tmp_path_factory):
    """Ann has used everything. Her texts, and the staff's private files, have marks in them."""
    course = Course(tmp_path_factory.mktemp("access") / "course").create(hw1=HW1, exam=EXAM)
    for name, mark in {
        "problems/row_max/reference.py": "\n# PRIVATE_REFERENCE\n",
        "solutions/row_max/accepted/baseline.cu": "\n// PRIVATE_SOLUTION\n",
        "problems/row_max/spec.md": "\n![A picture](images/rows.svg)\n",
    }.items():
        file = course.folder / "assignments" / name
        file.write_text(file.read_text().replace("row_maximum", "PRIVATE_KERNEL") + mark)
    course.write("assignments/problems/row_max/images/rows.svg", IMAGE)
    course.start()
    prof, tia, ann, bob = course.join("prof", "tia", "ann", "bob")
    ann.save(PROBLEM, solution("row_max/wrong_answer/starts_at_zero.cu") + "// ANNS_CODE\n")
    tasks = [ann.task(PROBLEM, kind="submit")]
    tasks.append(ann.task(PROBLEM, kind="trace", attempt=1))
    tasks.append(ann.task(PROBLEM, kind="run", attempt=1))
    ann.save(PROBLEM, solution("row_max/accepted/warp_per_row.cu") + "// ANNS_CODE\n")
    tasks += [ann.task(PROBLEM, kind=kind) for kind in ("submit", "profile", "sass", "ptx", "test")]
    assert {state["state"] for _, state in tasks} == {"done"}
    assert prof.enter(course.page_of("ann"), {"manual.report": "7.31"}, note="ANNS_NOTE").ok
    assert ann.post("/assignments/hw1/regrade/", problem="report", text="ANNS_REQUEST").ok
    assert prof.post("/assignments/hw1/rejudge/", scope="all", why="STAFFS_REASON").ok
    prof.result(prof.hand_in("relu/wrong_answer/zeros_not_written.cu"))
    case_seed = prof.state(1)["result"]["counterexample"]["case_seed"]
    yield SimpleNamespace(**locals(), seeds=[course.seed("hw1"), str(case_seed)])
    course.stop()
    assert "Traceback" not in course.log.read_text()


@pytest.fixture(scope="module")
def routes():
    settings = {**os.environ, "DJANGO_SETTINGS_MODULE": "judge.course.development"}
    listed = subprocess.check_output([sys.executable, "-c", LIST_ROUTES], env=settings, text=True)
    found = re.sub(r"<\w+:", "<", listed).split("\n")[:-1]
    assert set(found) > FOR_STAFF | FOR_INSTRUCTORS
    return found


def addresses(route):
    """Every way to fill it in with something that exists."""
    if not (found := re.search(r"<(\w+)>", route)):
        return [f"/{route}"]
    numbers = range(1, 13)
    values = {
        "mounted_in": ["hw1", "exam"],
        "slug": ["relu" if "/exam/" in route else "row_max"],
        "language": ["cuda"],
        "number": numbers,
        "secret": ["x"],
        "provider_id": ["sso"],
        "name": numbers
        if "/tasks/" in route
        else ["images/rows.svg", "reference.py", "..%2Freference.py"]
        if "/images/" in route
        else ["hw1", "exam"],
    }[found[1]]
    return [each for value in values for each in addresses(route.replace(found[0], str(value), 1))]


def walk(visitor, routes):
    """Each route with each of its answers. The forms lack a field, so they change nothing."""
    for route in routes:
        for address in addresses(route):
            yield route, address, visitor.get(address, params={"old": 1, "new": 2, "attempt": 1})
            if route != "sign-out/":
                yield route, address, visitor.post(address, version=1, problem="row_max")


def leaked(answer, secrets):
    return [secret for secret in secrets if secret in html.unescape(answer.text)]


PRIVATE = ["PRIVATE_", "UNRELEASED", "STAFFS_REASON", "/judge-upload-"]
ANNS = ["ANNS_", "7.31", "27.31", "Ann <b>Lee"]


def test_a_stranger_gets_only_the_way_in(class_, routes):
    for route, address, answer in walk(Visitor(class_.course), routes):
        if route.split("/")[0] not in OPEN:
            is_sent_away = answer.headers.get("Location", "").startswith("/sign-in/")
            assert answer.status_code == 401 or is_sent_away, address
        assert not leaked(answer, PRIVATE + ANNS + class_.seeds), address


@pytest.mark.parametrize("name", ["ann", "bob"])
def test_a_student_gets_only_their_own(class_, routes, name):
    secrets, seen = PRIVATE + class_.seeds + [str(class_.course.folder)], set()
    for route, address, answer in walk(student := getattr(class_, name), routes):
        assert answer.status_code < 500, address
        if route in FOR_STAFF | FOR_INSTRUCTORS:
            assert answer.status_code == 403, address
        elif "/exam/" in address:
            absent = student.ask(answer.request.method, address.replace("/exam/", "/none/"))
            assert answer.status_code == absent.status_code >= 404, address
        assert not leaked(answer, secrets), address
        seen.update(leaked(answer, ANNS))
    assert seen == (set(ANNS) if name == "ann" else set())


def test_an_assistant_reads_everything_but_runs_nothing(class_, routes):
    opened, seen = set(), set()
    for route, address, answer in walk(class_.tia, routes):
        assert answer.status_code < 500, address
        assert (answer.status_code == 403) == (route in FOR_INSTRUCTORS), address
        opened.update([route] * answer.ok)
        seen.update(leaked(answer, [*ANNS, *class_.seeds, "UNRELEASED"]))
    assert opened >= FOR_STAFF - {"requests/<number>/"}
    assert seen == {*ANNS, *class_.seeds, "UNRELEASED"}  # so the students' walks could see them


def test_an_assistant_changes_only_manual_points_and_the_note(class_):
    page = class_.course.page_of("bob")
    assert class_.tia.enter(page, {"manual.report": "3", "scores.row_max": "20"}, total="30").ok
    [(entries,)] = class_.course.query(
        "SELECT entries FROM course_decision WHERE person_id = ?", page.split("/")[-2]
    )
    assert entries == '{"manual": {"report": "3"}}'


def test_names_stay_text(class_):
    for page in ("/gradebook/", "/people/", "/log/", "/assignments/hw1/grades/", "/submissions/1/"):
        text = class_.prof.get(page).text
        assert "Ann &lt;b&gt;Lee" in text and "<b>Lee" not in text and "<i>101" not in text
    assert "'=Dee Fox" in class_.prof.get("/gradebook.csv").text


def test_a_form_needs_its_csrf_token_and_the_api_takes_no_cookie(class_):
    forged = class_.prof.ask("POST", "/people/", {"X-CSRFToken": ""}, data={"username": "ann"})
    assert forged.status_code == 403
    by_cookie, by_token = Visitor(class_.course), Visitor(class_.course)
    by_cookie.session.cookies, by_token.token = class_.ann.session.cookies, class_.prof.token
    assert by_cookie.get("/api/submissions/1/").status_code == 401
    assert by_token.get("/gradebook/").status_code == 302


def test_guessing_a_password_is_stopped(class_):
    [_] = class_.course.join("cy")
    assert Visitor(class_.course).post("/sign-in/", login="CY", password=PASSWORD).ok
    guesser = Visitor(class_.course)
    for guess in range(5):
        assert "is wrong" in guesser.post("/sign-in/", login="cy", password=str(guess)).text
    assert "Too many" in guesser.post("/sign-in/", login="cy", password=PASSWORD).text
    assert guesser.get("/").status_code == 302


def test_an_invitation_works_once_and_signs_others_out(class_):
    [first] = class_.course.join("dee")
    link = class_.course.invitations("DEE@example.edu")["dee"]
    second = Visitor(class_.course)
    assert (
        "too common" in second.post(link, new_password1="password", new_password2="password").text
    )
    second.accept(link)
    assert second.get("/").status_code == 200 and second.get(link).status_code == 404
    assert first.get("/").status_code == 302
    assert first.get("/api/submissions/1/").status_code == 401


@pytest.mark.parametrize("path", ["/api/submissions/", "/assignments/hw1/upload/", "/sign-in/"])
def test_an_oversize_upload_is_refused_before_it_is_sent(class_, path):
    connection = http.client.HTTPConnection("127.0.0.1", class_.course.port, timeout=20)
    connection.request("POST", path, headers={"Content-Length": str(1 << 30)})
    assert connection.getresponse().status == 413
    connection.close()


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.cu": "x" * (1 << 20) + "x"}, "limit of 1 MiB"),
        ({"a.cu": "", "../a.h": ""}, "Rename"),
        ({"a.cu": "", "/tmp/a.h": ""}, "Rename"),
        ({"a.cu": "", "$(id).h": ""}, "Rename"),
        ({"a.cu": "", "a.cu/b.h": ""}, "the same name"),
        ({"a.cu": "", **{f"{n}.h": "" for n in range(100)}}, "at most 100 files"),
        ({"b.cu": ""}, "not among"),
    ],
)
def test_bad_files_are_refused(class_, files, words):
    upload = {"problem": "row_max", "main": "a.cu", "files": files}
    answer = class_.bob.ask("POST", "/api/submissions/", json=upload)
    assert answer.status_code == 400 and words in answer.json()["error"]


def test_the_api_does_not_hint_at_an_unreleased_assignment(class_):
    for answer in (class_.bob.send("relu", "x"), class_.bob.send("row_max", "x", "exa")):
        assert answer.status_code == 400 and not leaked(answer, ["exam", "relu"])


def test_a_submission_cannot_read_the_course(class_):
    folder, student = class_.course.folder, class_.prof
    names = ["state/course.sqlite3", "state/secret_key", "server.yaml", "roster.csv"]
    names += ["assignments/problems/row_max/reference.py"]
    files = [*(folder / name for name in names), f"/proc/{class_.course.process.pid}/environ"]
    assert all(map(os.path.exists, files))
    looks = "".join(f'printf("%d", !!fopen("{file}", "r"));' for file in ["/dev/null", *files])
    solve = 'extern "C" void solve(const float*, float*, int, int)'
    sent = student.send("row_max", f"#include <cstdio>\n{solve} {{ {looks} }}")
    assert student.result(sent.json()["id"])["counterexample"]["printed"] == "1000000"
    included = student.send("row_max", f'#include "{folder}/roster.csv"\n{solve} {{}}')
    result = student.result(included.json()["id"])
    assert result["verdict"] == "compile_error" and "example.edu" not in str(result)


def test_leaving_the_roster_closes_the_account_and_keeps_the_work(new_course):
    course = new_course().create(hw1="release: now\nproblems: {vector_add: 10}\n").start()
    prof, bob = course.join("prof", "bob")
    bob.result(bob.hand_in("vector_add/accepted/baseline.cu"))
    whole = (course.folder / "roster.csv").read_text()
    course.write("roster.csv", re.sub("bob.*\n", "", whole))
    until(lambda: "bob" not in prof.totals())
    assert bob.get("/").status_code == 302 and bob.get("/api/submissions/1/").status_code == 401
    course.write("roster.csv", whole)
    assert until(lambda: prof.totals().get("bob")) == "10"


def test_djangos_deployment_check_is_clean_behind_https(new_course):
    secure = new_course(url="https://gpu.example.edu").create(hw1=HW1)
    checked = run_judge("course", "check", secure.folder)
    assert (checked.returncode, checked.stdout) == (0, "The course is ready to be served.\n")
    plain = run_judge("course", "check", new_course().create(hw1=HW1).folder)
    assert plain.returncode == 1 and "security.W012" in plain.stdout
    visitor, host = Visitor(secure.start()), {"Host": "gpu.example.edu"}
    assert visitor.get("/", headers=host).headers["Location"] == "https://gpu.example.edu/"
    proxied = visitor.get("/sign-in/", headers={**host, "X-Forwarded-Proto": "https"})
    assert proxied.status_code == 200 and "Secure" in proxied.headers["Set-Cookie"]
    assert visitor.get("/sign-in/", headers={"X-Forwarded-Proto": "https"}).status_code == 400
