import dataclasses
import shutil
import subprocess
import zipfile

import pytest
import yaml

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import pinning
from judge.classroom.autograding.handout import Choices, write_handout
from judge.classroom.intake.locating import locate
from judge.errors import UsageError
from judge.problem.catalogue import built_in_root

URL = "git+https://example.org/judge@v1"
WORKFLOW = "template/.github/workflows/classroom.yml"


def commit(folder):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], [*who, "commit", "-qm", "Add the lab"]):
        subprocess.run(["git", "-C", folder, *step], check=True)


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize("service", ["github", "classroom50"])
def test_nothing_public_holds_a_solution_or_a_reference(lab, tmp_path, service):
    write_handout(lab, tmp_path / "out", Choices(service, URL))
    files = files_in(tmp_path / "out")
    answers = [*built_in_root().glob("solutions/*/*/*"), *built_in_root().glob("*/*/reference.py")]
    assert answers and not {path.read_bytes() for path in answers} & set(files.values())
    starter = lab.tasks[0].problem.folder / "starter.cu"
    assert files["template/vector_add/solution.cu"] == starter.read_bytes()
    assert (WORKFLOW in files) == (service == "github")


def test_the_bundled_assignment_scores_as_the_original_does(lab, tmp_path):
    write_handout(lab, tmp_path / "out", Choices("classroom50", URL))
    bundled = Assignment.load(tmp_path / "out/autograder/assignment.yaml")
    for copy, task in zip(bundled.tasks, lab.tasks, strict=True):
        assert copy.problem.digest == task.problem.digest
        assert dataclasses.replace(copy, problem=task.problem) == task


@pytest.mark.parametrize(
    ("service", "way_out"), [("github", "--course"), ("classroom50", "--publish-problems")]
)
def test_an_instructors_own_problem_is_not_published_unasked(own_lab, tmp_path, service, way_out):
    with pytest.raises(UsageError, match=way_out):
        write_handout(own_lab, tmp_path / "out", Choices(service, URL))
    assert not (tmp_path / "out").exists()


def test_a_published_problem_brings_its_baseline_and_no_other_answer(own_lab, tmp_path):
    write_handout(own_lab, tmp_path / "out", Choices("classroom50", URL, publish_problems=True))
    bundle = tmp_path / "out/autograder"
    assert sorted(path.name for path in bundle.rglob("*.cu")) == ["baseline.cu", "starter.cu"]
    (task,) = Assignment.load(bundle / "assignment.yaml").tasks
    assert task.problem.digest == own_lab.tasks[0].problem.digest
    assert "judge submit" not in (tmp_path / "out/template/README.md").read_text()


def test_a_course_is_pinned_to_the_commit_that_holds_it(own_lab, tmp_path):
    choices = Choices("github", URL, course="school/course")
    with pytest.raises(UsageError, match="Commit lab"):
        write_handout(own_lab, tmp_path / "out", choices)
    commit(own_lab.path.parent)
    write_handout(own_lab, tmp_path / "out", choices)
    (job,) = yaml.safe_load((tmp_path / "out" / WORKFLOW).read_text())["jobs"].values()
    head = subprocess.check_output(["git", "-C", own_lab.path.parent, "rev-parse", "HEAD"])
    assert job["steps"][1]["with"]["ref"] == head.decode().strip()
    (own_lab.tasks[0].problem.folder / "spec.md").write_text("Changed.")
    with pytest.raises(UsageError, match="Commit lab"):
        write_handout(own_lab, tmp_path / "again", choices)


def test_a_starter_that_was_solved_in_place_is_not_handed_out(own_lab, tmp_path):
    folder = own_lab.tasks[0].problem.folder
    shutil.copy(folder / "solution.cu", folder / "starter.cu")
    with pytest.raises(UsageError, match="may hold an answer"):
        write_handout(own_lab, tmp_path / "out", Choices("gradescope"))


def in_python(lab, text="problems: [reduction]"):
    lab.path.write_text(f"languages: [python]\n{text}")
    return Assignment.load(lab.path)


def test_a_python_course_gets_its_starters_and_its_extra(lab, tmp_path):
    write_handout(in_python(lab), tmp_path / "hub", Choices("github", URL, language="triton"))
    assert "import triton" in (tmp_path / "hub/template/reduction/solution.py").read_text()
    assert f"judge[triton] @ {URL}" in (tmp_path / "hub" / WORKFLOW).read_text()
    assert "triton>" in str(pinning.dependencies(["triton"]))
    assert "triton" not in str(pinning.dependencies([]))


def test_the_bundled_assignment_finds_the_file_that_students_are_told_to_edit(lab, tmp_path):
    write_handout(in_python(lab), tmp_path / "out", Choices("classroom50", URL, language="triton"))
    (tmp_path / "out/template/reduction/solution.py").write_text("import triton")
    bundled = Assignment.load(tmp_path / "out/autograder/assignment.yaml")
    assert locate(bundled, tmp_path / "out/template")["reduction"].file == "reduction/solution.py"


def test_a_template_that_could_never_score_is_refused(lab, tmp_path):
    timed = in_python(lab, lab.path.read_text())
    for assignment, language, fix in [
        (lab, "triton", r"languages: \[python\]"),
        (timed, None, "--lang"),
        (timed, "triton", "--gpu-runner"),
        (in_python(lab), "pycuda", "--gpu-runner"),
    ]:
        with pytest.raises(UsageError, match=fix):
            write_handout(assignment, tmp_path / "out", Choices("github", URL, language=language))


def test_a_folder_in_use_is_left_alone(lab):
    before = files_in(lab.path.parent)
    with pytest.raises(UsageError, match="new folder"):
        write_handout(lab, lab.path.parent, Choices("github", URL))
    assert files_in(lab.path.parent) == before


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("judge==0.1.0", "takes an address"),
        ("https://example.org/a.whl'; rm x", "takes an address"),
        ("git+https://example.org/judge", "@COMMIT"),
        ("git+https://example.org/judge@main", "@COMMIT"),
        ("git+https://token@example.org/judge@v1", "students would see"),
    ],
)
def test_the_judge_must_be_pinned(url, complaint):
    with pytest.raises(UsageError, match=complaint):
        pinning.judge_url(url)


def test_the_address_defaults_to_the_one_that_pip_installed_from(tmp_path, monkeypatch):
    monkeypatch.setattr(pinning, "PACKAGE", tmp_path / "judge")
    (record := tmp_path / "judge-1.dist-info").mkdir()
    with pytest.raises(UsageError, match="--judge"):
        pinning.judge_url(None)
    origin = '{"url": "https://example.org/judge", "vcs_info": {"commit_id": "abc123"}}'
    (record / "direct_url.json").write_text(origin)
    assert pinning.judge_url(None) == "git+https://example.org/judge@abc123"


def test_gradescopes_scripts_lie_at_the_root_and_can_run(lab, tmp_path):
    write_handout(lab, tmp_path / "out", Choices("gradescope"))
    with zipfile.ZipFile(tmp_path / "out/autograder.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
            assert archive.read(name).startswith(b"#!")
        assert b"numpy" in archive.read("requirements.txt")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("labels", [(), ("gpu",)])
@pytest.mark.parametrize("course", [None, "school/course"])
def test_actionlint_accepts_the_workflow(lab, tmp_path, labels, course):
    commit(lab.path.parent)
    write_handout(lab, tmp_path / "out", Choices("github", URL, labels, course))
    (settings := tmp_path / "actionlint.yaml").write_text("self-hosted-runner: {labels: [gpu]}")
    command = ["actionlint", "-config-file", settings, tmp_path / "out" / WORKFLOW]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
