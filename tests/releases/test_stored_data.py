"""Everything that users stored with version 0.1.0 still opens, with nothing lost.

That version wrote the folder `0.1.0`, through write_data.sh. Never edit it to make a test pass.
"""

import csv
import json
import math
import shutil
from datetime import datetime
from pathlib import Path

import pytest

from judge import Result, Verdict
from judge.classroom.assignment import Assignment
from judge.learning.history import History
from judge.problem.calibration import calibrated_tiers
from judge.problem.catalogue import Catalogue, baseline, find_problem, points
from judge.problem.solution_files import is_untouched_starter

STORED = Path(__file__).parent / "0.1.0"


@pytest.fixture
def stored(tmp_path):
    """A copy, because opening old data may migrate it."""
    return shutil.copytree(STORED, tmp_path / "stored")


def read_json(path):
    return json.loads(path.read_text())


def read_csv(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines()))


def without_new_keys(new, old):
    """A later version may add keys at any depth. Everything else must equal `old`."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_new_keys(new[key], old[key]) for key in new.keys() & old.keys()}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return list(map(without_new_keys, new, old))
    return new


def test_every_result_keeps_every_field():
    records = [*STORED.glob("results/*.json"), *STORED.glob("graded/ledger/results/*.json")]
    assert len(records) == 6
    for old in map(read_json, records):
        assert without_new_keys(json.loads(Result.from_dict(old).to_json()), old) == old


def test_nan_and_infinity_become_numbers_again():
    result = Result.from_dict(read_json(STORED / "results/wrong_answer.json"))
    first, second = result.counterexample.mismatch.all_got
    assert result.verdict is Verdict.WRONG_ANSWER
    assert first == -math.inf and math.isnan(second)


def test_a_private_problem_and_its_catalogue(stored):
    catalogue = Catalogue.load(stored / "course")
    entry, (track,) = catalogue.entries["row_max"], catalogue.tracks
    assert (entry.difficulty, entry.points, entry.tags) == ("medium", 20, ("reduction",))
    assert (track.name, track.title, track.slugs) == ("week_1", "Week 1", ("row_max",))
    problem = find_problem(catalogue.folder("row_max"))
    assert problem.digest == read_json(stored / "results/accepted.json")["problem_hash"]
    assert (points(problem), problem.libraries, len(problem.hints)) == (20, ("cub",), 2)
    assert baseline(problem) == stored / "course/solutions/row_max/accepted/baseline.cu"
    assert is_untouched_starter(problem, problem.folder / "starter.cu")


def test_a_calibration_still_applies(stored):
    tiers = calibrated_tiers(find_problem(stored / "course/problems/row_max"), "Example GPU")
    assert {tier.name: tier.ratio for tier in tiers} == {"pass": 2.5, "coalesced": 0.4}


def test_a_history_keeps_its_attempts_failing_cases_and_hints(stored):
    problem = find_problem(stored / "course/problems/row_max")
    history = History(stored / "state", warn=pytest.fail)
    results = [read_json(stored / f"results/{name}.json") for name in ("race", "wrong_answer")]
    cases = history.failing_cases("row_max", problem.digest)
    assert [case.sizes for case in cases] == [r["counterexample"]["sizes"] for r in results]
    assert history.next_hint("row_max") == 2
    history.record(Result.from_dict(results[0]), "test")
    assert [attempt.id for attempt in history.attempts()] == [1, 2, 3, 4]


def test_the_history_command_lists_the_same_attempts(stored, command, monkeypatch):
    monkeypatch.setenv("JUDGE_STATE", str(stored / "state"))
    listed = command("history", "--json", cwd=stored / "course")
    old = read_json(stored / "history.json")
    assert without_new_keys(json.loads(listed.stdout), old) == old


def test_an_assignment(stored):
    assignment = Assignment.load(stored / "course/hw1.yaml")
    (task,) = assignment.tasks
    assert (assignment.title, assignment.languages) == ("Homework 1", ("cuda",))
    assert assignment.deadline == datetime.fromisoformat("2027-03-01T23:59:59-06:00")
    assert (task.points, task.speed) == (20, {"pass": 4, "coalesced": 8})
    assert set(task.libraries) == {"cub", "thrust"}


def test_grading_into_the_old_folder_keeps_its_seed_and_gives_the_same_grades(stored, command):
    arguments = ("course/hw1.yaml", "class", "--out", "graded", "--gradebook", "course/export.csv")
    run = command("grade", *arguments, "--jobs", 1, "--no-similarity", cwd=stored)
    assert run.returncode == 0, run.stdout + run.stderr
    old, new = STORED / "graded", stored / "graded"
    assert read_csv(new / "gradebook.csv") == read_csv(old / "gradebook.csv")
    worded = ("late", "attention")
    rows = [{k: row[k] for k in row if k not in worded} for row in read_csv(old / "grades.csv")]
    assert without_new_keys(read_csv(new / "grades.csv"), rows) == rows
    result = read_json(new / "results/ann.json")["problems"]["row_max"]["result"]
    assert result["seed"] == read_json(old / "ledger/seed.json")["seed"]
    assert "One value is never compared." in (new / "feedback/cy.html").read_text()
    assert all((new / path.relative_to(old)).exists() for path in old.rglob("*"))
