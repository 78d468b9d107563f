import dataclasses
import shutil
import subprocess
import zipfile

import pytest
import yaml

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import pinning
from judge.classroom.autograding.services import Choices, Service, write_autograder
from judge.classroom.intake.locating import locate
from judge.errors import UsageError
from judge.problem.catalogue import built_in_root

URL = "git+https://example.org/judge@v1"
WORKFLOW = "template/.github/workflows/classroom.yml"


def files_in(folder):
    """With the contents of every zip."""
    files = {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
    for name in [name for name in files if name.endswith(".zip")]:
        with zipfile.ZipFile(folder / name) as archive:
            files |= {f"{name}/{entry}": archive.read(entry) for entry in archive.namelist()}
    return files


def workflow_in(folder):
    (job,) = yaml.safe_load((folder / WORKFLOW).read_text())["jobs"].values()
    return job


@pytest.mark.parametrize("service", Service)
def test_students_can_read_no_answer_and_no_private_note(own_lab, tmp_path, service):
    own_lab.path.write_text(f"# PRIVATE\n{own_lab.path.read_text()}  reduction: {{speed: 2}}\n")
    own_lab.path.with_suffix(".adjustments.yaml").write_text("students: {ann: {note: PRIVATE}}")
    (own_lab.tasks[0].problem.folder / "notes.md").write_text("PRIVATE")
    origin = None if service is Service.GRADESCOPE else URL
    choices = Choices(service, origin, publish_problems=service is Service.CLASSROOM50)
    write_autograder(Assignment.load(own_lab.path), tmp_path / "out", choices)
    files = files_in(tmp_path / "out")
    readable = [text for name, text in files.items() if not name.startswith("autograder.zip")]
    answers = {path.read_bytes() for path in built_in_root().glob("solutions/*/*/*")}
    assert answers and not answers & set(readable)
    assert not any(b"PRIVATE" in text for text in readable)
    assert files["template/my_add/solution.cu"] == files["template/my_add/starter.cu"]
    assert (WORKFLOW in files) == (service is Service.GITHUB)


def test_a_workflow_reads_no_other_repository_and_no_secret(own_lab, command, tmp_path):
    options = ("--out", tmp_path / "out", "--judge", URL, "--course", "school/course")
    made = command("classroom", "init", own_lab.path, *options)
    assert made.returncode == 0 and "revoke" in made.stdout
    text = (tmp_path / "out" / WORKFLOW).read_text()
    assert "school/course" not in text and "secrets." not in text
    assert not any(
        "repository" in s.get("with", {}) for s in workflow_in(tmp_path / "out")["steps"]
    )


def test_the_bundled_assignment_scores_as_the_original_does(lab, tmp_path):
    lab.path.write_text(
        f"libraries: [cub]\ngroups: {{small: 1, safety: 2}}\n{lab.path.read_text()}"
    )
    lab = Assignment.load(lab.path)
    write_autograder(lab, tmp_path / "out", Choices(Service.CLASSROOM50, URL))
    bundled = Assignment.load(tmp_path / "out/autograder/assignment.yaml")
    for copy, task in zip(bundled.tasks, lab.tasks, strict=True):
        assert copy.problem.digest == task.problem.digest
        assert dataclasses.replace(copy, problem=task.problem) == task


def test_an_instructors_own_problem_goes_on_the_internet_only_if_asked(own_lab, tmp_path):
    with pytest.raises(UsageError, match="--publish-problems"):
        write_autograder(own_lab, tmp_path / "out", Choices(Service.CLASSROOM50, URL))
    assert not (tmp_path / "out").exists()


def test_a_baseline_is_published_if_asked_and_no_other_answer_is(own_lab, tmp_path):
    choices = Choices(Service.CLASSROOM50, URL, publish_problems=True, publish_baselines=True)
    write_autograder(own_lab, tmp_path / "out", choices)
    bundle = tmp_path / "out/autograder"
    assert sorted(path.name for path in bundle.rglob("*.cu")) == ["baseline.cu", "starter.cu"]
    (task,) = Assignment.load(bundle / "assignment.yaml").tasks
    assert task.problem.digest == own_lab.tasks[0].problem.digest


@pytest.mark.parametrize(
    ("setting", "language"), [("languages: [python]", "triton"), ("device: musa", None)]
)
def test_speed_that_cannot_be_modelled_needs_the_baseline(own_lab, tmp_path, setting, language):
    own_lab.path.write_text(f"{setting}\n{own_lab.path.read_text()}")
    choices = Choices(origin=URL, labels=("gpu",), language=language)
    with pytest.raises(UsageError, match="--publish-baselines"):
        write_autograder(Assignment.load(own_lab.path), tmp_path / "out", choices)


def in_python(lab, text="problems: [reduction]"):
    lab.path.write_text(f"languages: [python]\n{text}")
    return Assignment.load(lab.path)


def test_a_python_course_gets_its_starters_and_its_extra(lab, tmp_path):
    write_autograder(
        in_python(lab), tmp_path / "hub", Choices(Service.GITHUB, URL, language="triton")
    )
    assert "import triton" in (tmp_path / "hub/template/reduction/solution.py").read_text()
    assert f"judge[triton] @ {URL}" in (tmp_path / "hub" / WORKFLOW).read_text()
    assert "triton>" in str(pinning.dependencies(["triton"]))
    assert "triton" not in str(pinning.dependencies([]))


def test_the_bundled_assignment_finds_the_file_that_students_are_told_to_edit(lab, tmp_path):
    write_autograder(
        in_python(lab), tmp_path / "out", Choices(Service.CLASSROOM50, URL, language="triton")
    )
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
            write_autograder(
                assignment, tmp_path / "out", Choices(Service.GITHUB, URL, language=language)
            )


def test_a_folder_in_use_is_left_alone(lab):
    before = files_in(lab.path.parent)
    with pytest.raises(UsageError, match="new folder"):
        write_autograder(lab, lab.path.parent, Choices(Service.GITHUB, URL))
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


def test_the_scripts_for_gradescope_are_executable_and_at_the_top_of_the_zip(lab, tmp_path):
    write_autograder(lab, tmp_path / "out", Choices(Service.GRADESCOPE))
    with zipfile.ZipFile(tmp_path / "out/autograder.zip") as archive:
        for name in ("setup.sh", "run_autograder"):
            assert archive.getinfo(name).external_attr >> 16 & 0o111
            assert archive.read(name).startswith(b"#!")
        assert b"numpy" in archive.read("requirements.txt")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
@pytest.mark.parametrize("labels", [(), ("gpu",)])
def test_actionlint_accepts_the_workflow(lab, tmp_path, labels):
    write_autograder(lab, tmp_path / "out", Choices(Service.GITHUB, URL, labels))
    (settings := tmp_path / "actionlint.yaml").write_text("self-hosted-runner: {labels: [gpu]}")
    command = ["actionlint", "-config-file", settings, tmp_path / "out" / WORKFLOW]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
