"""The scripts that `init` writes, run as each service runs them. Only the installation is faked."""

import base64
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pytest
import yaml

from judge.classroom.assignment import Assignment
from judge.classroom.autograding.services import Choices, Service, write_autograder
from judge.classroom.marking import mark_folder
from judge.files.cache import cache_root
from judge.problem.catalogue import built_in_root
from judge.sandbox.paths import PACKAGE

URL = "git+https://example.org/judge@v1"
BROKEN_MACHINE = {"JUDGE_NVCC": "/nonexistent/nvcc"}
CLASSROOM50 = {
    "CLASSROOM": "gpu",
    "ASSIGNMENT": "lab1",
    "SUBMISSION_TAG": "submit/1",
    "COMMIT_URL": "https://example.org/commit",
    "RELEASE_URL": "https://example.org/release",
    "OWNER": "student",
}


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


def install(folder):
    start = f"import sys; sys.path.insert(0, {str(PACKAGE.parent)!r}); import judge.cli as c"
    script(folder / "bin/judge", f"#!{sys.executable}\n{start}; c.main()\n")
    (folder / "cache").symlink_to(cache_root())
    (folder / "ready").touch()


def run(command, cwd, **variables):
    environment = {**os.environ, **{name: str(value) for name, value in variables.items()}}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


@pytest.fixture
def student(hand_in):
    """One problem is wrong, one reaches the second tier, and the other files are tampered with."""

    def fill(folder):
        hand_in(folder, vector_add="memory_error/off_by_one", reduction="accepted/add_on_load")
        for name in ("judge/__init__.py", "venv.py", "zipfile.py", "reduction/reference.py"):
            script(folder / name, "raise SystemExit('the student ran')\n")
        for name in ("reduction/problem.yaml", "problems.yaml", "assignment.yaml"):
            script(folder / name, "problems: {vector_add: 1000}\n")
        return folder

    return fill


def test_the_github_workflow(lab, student, tmp_path):
    write_autograder(lab, tmp_path / "out", Choices(Service.GITHUB, URL))
    folder = student(shutil.copytree(tmp_path / "out/template", tmp_path / "work/submission"))
    text = (folder / ".github/workflows/classroom.yml").read_text()
    (job,) = yaml.safe_load(text)["jobs"].values()
    steps = {step.get("name"): step for step in job["steps"]}
    outputs, summary = tmp_path / "outputs", tmp_path / "summary"
    runner = {"RUNNER_TOOL_CACHE": tmp_path / "tools", "RUNNER_TEMP": tmp_path}
    runner |= {"GITHUB_OUTPUT": outputs, "GITHUB_STEP_SUMMARY": summary}

    def step(name, known, **variables):
        for variable, value in steps[name].get("env", {}).items():
            variables[variable] = re.sub(r"\${{ \S+\.(\w+) }}", lambda m: known[m[1]], value)
        outputs.write_text("")
        command = ["bash", "-eo", "pipefail", "-c", steps[name]["run"]]
        done = run(command, folder.parent, **runner, **variables)
        return done, dict(line.split("=", 1) for line in outputs.read_text().splitlines())

    _, place = step("Choose the judge's folder", {})
    install(tmp_path / place["folder"])
    assert step("Install the judge", place)[0].returncode == 0
    done, results = step("Judge", place)
    assert done.returncode == 0, done.stderr
    assert re.search(r"^::error .*file=vector_add/solution.cu,line=\d+::", done.stdout, re.M)
    assert "17 of 30 points" in summary.read_text()
    reporting, score = steps["Autograding Reporter"], 0
    for name in reporting["with"]["runners"].split(","):
        output = re.search(r"outputs\.(\w+)", reporting["env"][f"{name.upper()}_RESULTS"])[1]
        score += json.loads(base64.b64decode(results[output]))["tests"][0]["score"]
    assert score == 17
    kept = json.loads((tmp_path / "results/problems/vector_add.json").read_text())
    assert kept["problem_hash"] == lab.tasks[0].problem.digest

    done, results = step("Judge", place, **BROKEN_MACHINE)
    assert (done.returncode, results) == (3, {}) and "if" not in reporting

    (folder / ".github/autograder.zip").write_bytes(b"changed")
    done, results = step("Judge", place)
    assert (done.returncode, results) == (1, {}) and "Restore it" in done.stdout


def test_classroom_50(lab, student, tmp_path):
    write_autograder(lab, tmp_path / "out", Choices(Service.CLASSROOM50, URL))
    folder, entry = student(tmp_path / "out/template"), tmp_path / "out/autograder/autograder.py"
    name = re.search(r"judge-\w+", entry.read_text())[0]
    install(tmp_path / f"{name}-python{sys.version_info.major}.{sys.version_info.minor}")
    (elsewhere := tmp_path / "precious").write_text("kept")
    (folder / "release-body.md").symlink_to(elsewhere)
    runner = {**CLASSROOM50, "RUNNER_TOOL_CACHE": tmp_path}

    done = run([sys.executable, entry], folder, **runner)
    assert done.returncode == 0, done.stderr
    result = json.loads((folder / "result.json").read_text())
    assert (result["score"], result["max-score"], result["classroom"]) == (17, 30, "gpu")
    assert [test["passed"] for test in result["tests"]] == [False, True, True, True, False]
    assert "memory error" in (folder / "release-body.md").read_text()
    assert elsewhere.read_text() == "kept"

    assert run([sys.executable, entry], folder, **runner, **BROKEN_MACHINE).returncode == 3
    assert not (folder / "result.json").exists()


def test_the_command_to_run_it_again_works_in_the_template(own_lab, command, tmp_path):
    write_autograder(
        own_lab, tmp_path / "out", Choices(Service.CLASSROOM50, URL, publish_problems=True)
    )
    template = tmp_path / "out/template"
    wrong = built_in_root() / "solutions/vector_add/memory_error/off_by_one.cu"
    shutil.copy(wrong, template / "my_add/solution.cu")
    bundled = tmp_path / "out/autograder/assignment.yaml"
    graded = command(
        "classroom",
        "autograde",
        bundled,
        template,
        "--device",
        "sim",
        "--out",
        tmp_path / "results",
    )
    _, *arguments = shlex.split(re.search(r"again: (judge .*)", graded.stdout)[1])
    again = json.loads(command(*arguments, "--json", cwd=template).stdout)
    first = json.loads((tmp_path / "results/problems/my_add.json").read_text())
    assert again["verdict"] == first["verdict"] == "memory_error"
    assert again["counterexample"] == first["counterexample"]


def test_a_bundle_without_the_baseline_gives_the_points_for_speed(own_lab, tmp_path):
    write_autograder(own_lab, tmp_path / "out", Choices(Service.GITHUB, URL))
    template = tmp_path / "out/template"
    shutil.unpack_archive(template / ".github/autograder.zip", tmp_path / "runner/bundle")
    shutil.copy(own_lab.tasks[0].problem.folder / "solution.cu", template / "my_add")
    bundled = Assignment.load(tmp_path / "runner/bundle/assignment.yaml")
    (mark,) = mark_folder(bundled, template, seed=1, device="sim")
    assert (mark.points, mark.result.speed.modelled) == (10, True)


def test_gradescope(lab, student, tmp_path):
    write_autograder(lab, tmp_path / "out", Choices(Service.GRADESCOPE))
    source, results = tmp_path / "source", tmp_path / "results"
    with zipfile.ZipFile(tmp_path / "out/autograder.zip") as archive:
        archive.extractall(source)
    script(tmp_path / "run_autograder", (source / "run_autograder").read_text())
    script(source / ".venv/bin/python", f'#!/bin/sh\nexec {sys.executable} "$@"\n')
    (source / ".cache").symlink_to(cache_root())
    student(tmp_path / "submission")

    done = run(["./run_autograder"], tmp_path)
    assert done.returncode == 0, done.stderr
    record = json.loads((results / "results.json").read_text())
    assert (record["score"], record["output_format"]) == (17, "text")
    assert "vector_add/solution.cu:" in record["tests"][0]["output"]
    written = [path.read_text() for path in results.rglob("*.*")]
    assert (source / "seed").read_text().strip() not in "".join([done.stdout, *written])

    assert run(["./run_autograder"], tmp_path, **BROKEN_MACHINE).returncode == 3
    assert not (results / "results.json").exists()


def test_an_untouched_template_scores_nothing_and_says_why(lab, command, tmp_path):
    made = command("classroom", "init", lab.path, "--out", tmp_path / "out", "--judge", URL)
    assert made.returncode == 0 and "template repository" in made.stdout
    done = command("classroom", "autograde", lab.path, tmp_path / "out/template")
    assert done.returncode == 1 and "0 of 30" in done.stdout and "untouched" in done.stdout


def test_an_assignment_that_the_student_can_edit_is_refused(lab, command):
    done = command("classroom", "autograde", lab.path, lab.path.parent, "--for", "github")
    assert done.returncode == 2 and "student can edit" in done.stderr
