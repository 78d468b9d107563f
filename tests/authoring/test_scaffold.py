import json
import shutil

import pytest

from judge import UsageError, submit
from judge.authoring.scaffold import new_problem
from judge.authoring.seal import seal_starters
from judge.learning.workspace import create_workspace
from judge.problem.catalogue import (
    Catalogue,
    built_in_root,
    find_problem,
    find_problems,
    solutions_folder,
)
from judge.problem.solution_files import is_untouched_starter


def test_a_new_problem_verifies_at_once(command, tmp_path):
    assert command("new", "row_max", cwd=tmp_path).returncode == 0
    done = command("verify", "row_max", "--device", "sim", "--json", cwd=tmp_path)
    checks = json.loads(done.stdout)["checks"]
    assert [check for check in checks if not check["passed"]] == []
    assert any("starts_at_zero" in check["subject"] for check in checks)


def test_a_new_catalogue_is_found_from_inside_it(tmp_path, monkeypatch):
    for slug in ("first", "second"):
        new_problem(slug, tmp_path / "course")
    monkeypatch.chdir(tmp_path / "course" / "problems")
    assert [problem.slug for problem in find_problems([])] == ["first", "second"]
    assert (solutions_folder(find_problem("second")) / "accepted" / "baseline.cu").is_file()


@pytest.mark.parametrize(
    "listing",
    [
        "problems:\n  a: {points: 3}",
        "problems:  # mine\n    a:\n        points: 3\n\n# mine\n",
        "problems:\r\n  a: {points: 3}\r\n\r\n# mine\r\ntracks:\r\n  t: {title: T, problems: [a]}",
    ],
)
def test_an_entry_joins_a_listing_however_it_is_laid_out(tmp_path, listing):
    (tmp_path / "problems.yaml").write_bytes(listing.encode())
    new_problem("b", tmp_path)
    points = {slug: entry.points for slug, entry in Catalogue.load(tmp_path).entries.items()}
    assert points == {"a": 3, "b": 10}
    assert (tmp_path / "problems.yaml").read_text().count("mine") == listing.count("mine")


@pytest.mark.parametrize("slug", ["taken", "../out", "Row Max", ""])
def test_a_refused_slug_changes_nothing(tmp_path, slug):
    new_problem("taken", tmp_path)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")}
    with pytest.raises(UsageError):
        new_problem(slug, tmp_path)
    assert {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*")} == before


def test_sealing_follows_a_starter_saved_on_windows(tmp_path):
    problem = find_problem(new_problem("p", tmp_path))
    starter = problem.folder / "starter.cu"
    starter.write_bytes(starter.read_bytes().replace(b"\n", b"\r\n") + b"// cudaMalloc\r\n")
    assert not is_untouched_starter(problem, starter)
    seal_starters(problem)
    assert is_untouched_starter(problem, starter)
    assert "musaMalloc" in starter.with_suffix(".mu").read_text()


@pytest.mark.parametrize("arguments", [("new", "other"), ("seal", "p")])
def test_a_learners_workspace_is_left_alone(command, tmp_path, arguments):
    new_problem("p", tmp_path)
    (tmp_path / ".judge").mkdir()
    done = command(*arguments, cwd=tmp_path)
    assert (done.returncode, "learner's workspace" in done.stderr) == (2, True)


def test_a_problem_does_not_join_the_public_catalogue_by_accident(command):
    done = command("new", "vector_add", cwd=built_in_root())
    assert (done.returncode, "pass --catalogue ." in " ".join(done.stderr.split())) == (2, True)


def test_a_timed_problem_that_is_handed_out_without_answers_still_judges_them(tmp_path):
    folder = shutil.copytree(built_in_root() / "problems/vector_add", tmp_path / "handout/mine")
    right = built_in_root() / "solutions/vector_add/accepted/baseline.cu"
    result = submit(folder, right, device="sim", seed=1)
    assert (result.verdict, result.speed) == ("accepted", None)
    assert "speed_not_judged" in [finding.kind for finding in result.findings]
    (folder / "solutions").mkdir()
    assert submit(folder, right, device="sim", seed=1).verdict == "judge_error"


def test_an_authors_drafts_do_not_reach_a_learners_workspace(tmp_path):
    folder = new_problem("row_max", tmp_path / "course")
    scaffolded = {file.name for file in folder.iterdir()}
    for draft in ("attempt.cu", "solution.cu", "starter_solved.cu", "marking.md"):
        (folder / draft).write_text("an answer")
    create_workspace(tmp_path / "learner", Catalogue.load(tmp_path / "course"))
    assert {file.name for file in (tmp_path / "learner/problems/row_max").iterdir()} == scaffolded
