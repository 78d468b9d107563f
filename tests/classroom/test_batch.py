"""One small class through the real judge."""

import json
import os
import stat
import subprocess
from unittest import mock

import pytest
from click.testing import CliRunner

import judge
from judge.classroom import marking
from judge.classroom.assignment import Assignment
from judge.classroom.marking import mark_folder, without_seed
from judge.cli import judge as command
from judge.jobs.pool import Pool
from judge.problem.catalogue import find_problem
from judge.result import Device, Kind, Result, Verdict, note

HANDED_IN = {
    "ann": "accepted/baseline.cu",
    "bob": "wrong_answer/float4_without_tail.cu",
    "cy": "memory_error/off_by_one.cu",
    "di": "too_slow/one_block.cu",
}


@pytest.fixture(scope="module")
def graded(module_course):
    course = module_course
    course.write("hw.yaml", "problems: {vector_add: {points: 10, speed: 4}}")
    for student, solution in HANDED_IN.items():
        course.hand_in(f"{student}/problems/vector_add/solution.cu", f"vector_add/{solution}")
    for name in ("problems/vector_add/reference.py", "judge/__init__.py", "problems.yaml"):
        course.write(f"class/bob/{name}", "raise SystemExit('the student has edited this')")
    course.write("class/bob/problems/vector_add/problem.yaml", "sizes: {N: [4, 4]}")
    with mock.patch("subprocess.Popen", wraps=subprocess.Popen) as course.started:
        course.said = course.grade()
    return course


def result_of(course, student):
    record = json.loads((course.out / "results" / f"{student}.json").read_text())
    return record["problems"]["vector_add"]["result"]


def test_verdicts_equal_those_of_single_runs(graded):
    assert graded.column("total") == {"ann": "10", "bob": "0", "cy": "0", "di": "6"}
    for student, solution in HANDED_IN.items():
        result = result_of(graded, student)
        file = graded.folder / "class" / student / result["file"]
        alone = judge.submit("vector_add", file, device="sim", seed=result["seed"])
        assert result["verdict"] == alone.verdict == solution.partition("/")[0]


def test_a_log_shows_the_progress(graded):
    assert graded.said.startswith("Judged 0 of 4\n")
    assert "Answers: 4 judged" in graded.said


def test_a_students_own_problem_and_judge_change_nothing(graded):
    assert result_of(graded, "bob")["problem_hash"] == find_problem("vector_add").digest


def test_the_one_seed_is_recorded_and_shown_to_nobody(graded):
    (seed,) = {result_of(graded, student)["seed"] for student in HANDED_IN}
    derived = result_of(graded, "bob")["counterexample"]["case_seed"]
    shown = [graded.said, *(page.read_text() for page in graded.out.rglob("*.html"))]
    shown.append((graded.out / "grades.csv").read_text())
    assert graded.started.called
    shown.append(str(graded.started.call_args_list))  # command lines and environments
    assert seed > 1 << 60
    assert not any(str(secret)[:10] in text for text in shown for secret in (seed, derived))
    for private in ("ledger", "results"):
        assert stat.S_IMODE((graded.out / private).stat().st_mode) == 0o700


def test_feedback_names_the_students_own_file_and_line(graded):
    page = (graded.out / "feedback/cy.html").read_text()
    line = result_of(graded, "cy")["findings"][0]["line"]
    assert f"<p>problems/vector_add/solution.cu:{line}: " in page
    assert "Smallest failing input" in page
    assert str(graded.folder) not in page


def test_one_folder_is_marked_as_the_class_is(graded):
    assignment = Assignment.load(graded.folder / "hw.yaml")
    (mark,) = mark_folder(assignment, graded.folder / "class/bob", device="sim", seed=987654321)
    assert (mark.status, mark.points) == ("wrong_answer", 0)
    public = without_seed(mark.result)
    assert (public.seed, public.counterexample.case_seed) == (0, 0)


@pytest.mark.parametrize(("speed", "total", "status"), [(0, "10", 0), (4, "", 3)])
def test_a_right_answer_that_nothing_could_time_does_not_lose_its_speed_points(
    course, monkeypatch, speed, total, status
):
    interpreter = Device("sim", "Triton's interpreter")
    why = (note(Kind.SPEED_NOT_JUDGED, "interpreter"),)
    untimed = Result("vector_add", Verdict.ACCEPTED, 10, 1, "vector_add.py", interpreter, 200, why)
    monkeypatch.setattr(marking.Session, "judge", lambda *arguments, **settings: untimed)
    course.write("hw.yaml", f"languages: [python]\nproblems: {{vector_add: {{speed: {speed}}}}}")
    course.write("class/ann/vector_add.py", "import triton")
    assert ("needs a GPU" in course.grade(status=status)) == bool(speed)
    assert course.column("total") == {"ann": total}


def test_it_refuses_to_run_unconfined_unless_told_to(course, judged, monkeypatch):
    monkeypatch.setenv("JUDGE_CONFINE", "off")
    course.write("class/ann/vector_add.cu", "accepted")
    arguments = [word for word in course.arguments() if word != "--allow-unconfined"]
    run = CliRunner().invoke(command, arguments)
    assert (run.exit_code, judged) == (2, [])
    assert "--allow-unconfined" in run.output


def test_an_ascii_locale_can_grade_any_name(course):
    course.write("roster.csv", "id,name\njosé,José\n李明,李明\n")
    course.write("class/josé/vector_add.txt", "")
    locale = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0"}
    with course.start("--roster", course.folder / "roster.csv", env=locale) as grader:
        said = grader.communicate(timeout=300)[0]
    assert grader.returncode == 0, said
    assert {path.stem for path in course.out.glob("results/*.json")} == {"josé", "李明"}


@pytest.mark.parametrize(
    ("machine", "said"), [({"init": 803}, "driver does not start"), ({"mode": 3}, "exclusive")]
)
def test_a_class_is_graded_on_the_simulator_if_the_gpu_cannot_time(
    course, judged, fake_driver, machine, said
):
    fake_driver(**machine)
    course.write("hw.yaml", "problems: {vector_add: {points: 10, speed: 4}}")
    course.write("class/ann/vector_add.cu", "accepted")
    with mock.patch.object(Pool, "run", autospec=True, side_effect=Pool.run) as run:
        assert said in course.grade("--device", "auto")
    assert run.call_args.args[0].device == "sim"
