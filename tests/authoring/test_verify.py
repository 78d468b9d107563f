import dataclasses
import shutil
from pathlib import Path

import pytest

from judge.authoring.calibrate import Calibration, propose
from judge.authoring.verify import Expectation, check_definition, expectations, verify_problems
from judge.grading.correctness.budget import LIMITS
from judge.problem.catalogue import find_problem
from judge.result import Verdict
from judge.runner.backend import Engine
from tests.support import SESSION

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path):
    folder = Path(shutil.copytree(ROOT / "problems/vector_add", tmp_path / "mine"))
    (folder / "solutions/accepted").mkdir(parents=True)
    shutil.copy(ROOT / "solutions/vector_add/accepted/baseline.cu", folder / "solutions/accepted")
    return folder


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("reference.py", "roundings=2", "roundings=1e5", "scaled by 1.001 passes"),
        ("reference.py", "roundings=2", "roundings=1e8", "zeros passes"),
        ("reference.py", "roundings=2", "roundings=0.01", "once rounded, fails"),
        ("problem.yaml", "[11, 22, 33, 44]", "[11, 22, 33, 45]", "the reference gives"),
        ("problem.yaml", "witness: baseline.cu", "witness: fast.cu", "fast.cu is missing"),
        ("starter.cu", "Work out", "Find", "a starter changed"),
        ("spec.md", "float* C, int N", "float* C", "does not show the signature"),
    ],
)
def test_a_flawed_problem_is_refused(folder, file, old, new, said):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    checks = check_definition(find_problem(folder), quick=True)
    assert said in " ".join(check.detail for check in checks if not check.passed)


@pytest.mark.parametrize(("pattern", "passes"), [("integers", True), ("constant", False)])
def test_a_bound_that_passes_a_quarter_of_a_long_sum_is_refused(tmp_path, pattern, passes):
    folder = Path(shutil.copytree(ROOT / "problems/reduction", tmp_path / "sum"))
    text = (folder / "problem.yaml").read_text().partition("\nspeed:")[0]
    text = text.replace("long_pattern: integers", f"long_pattern: {pattern}")
    (folder / "problem.yaml").write_text(text)
    [reach] = [c for c in check_definition(find_problem(folder)) if c.subject == "reach"]
    assert reach.passed is passes
    assert passes or "reads nothing beyond N = 16,777,216" in reach.detail


def test_a_baseline_whose_large_answers_cannot_be_seen_is_refused(tmp_path, monkeypatch):
    folder = Path(shutil.copytree(ROOT / "problems/sort", tmp_path / "sort"))
    none = dataclasses.replace(LIMITS[Engine.SIMULATOR], large=0, reserve=0)
    monkeypatch.setitem(LIMITS, Engine.SIMULATOR, none)
    text = (folder / "problem.yaml").read_text().partition("\nspeed:")[0]
    (folder / "problem.yaml").write_text(text.replace("untimed:", "constraints:"))
    baseline = ROOT / "solutions/sort/accepted/baseline.cu"
    check = Expectation(find_problem(folder), baseline, Verdict.ACCEPTED).check("sim", 1, SESSION)
    assert (check.passed, "but not its answers" in check.detail) == (False, True)


def test_a_solution_in_the_wrong_folder_is_refused(folder):
    (folder / "solutions/race").mkdir()
    shutil.copy(folder / "solutions/accepted/baseline.cu", folder / "solutions/race")
    checks = verify_problems([find_problem(folder)], "sim", [0], quick=True)
    assert [check.subject for check in checks if not check.passed] == ["race/baseline.cu, seed 0"]


def test_a_reference_with_no_bound_is_told_of_rounding(folder):
    (folder / "reference.py").write_text("def reference(A, B): return {'C': (A + B) * (1 + 1e-6)}")
    check = expectations(find_problem(folder))[-1].check("sim", 0, SESSION)
    assert not check.passed
    assert "return a bound" in check.detail
    assert check.detail.endswith("accepted/baseline.cu --seed 0")


def test_calibration_moves_only_the_thresholds_that_a_gpu_contradicts():
    problem = find_problem("matrix_transpose")
    mark, tiled, _ = (tier.ratio for tier in problem.speed.tiers)
    ratios = {"accepted/baseline.cu": 1, "accepted/tiled.cu": 0.81, "too_slow/slow.cu": 9}
    ratios["accepted/conflict_free.cu"] = 0.49
    proposed, obstacles = propose(problem, ratios)
    assert (proposed, obstacles) == ({"pass": mark, "tiled": 0.9, "conflict_free": 0.63}, ())
    found = Calibration("", "", ratios, {}, proposed, obstacles)
    assert "within 20% of accepted/conflict_free.cu" in found.warnings({"tiled": tiled})[0]
    assert propose(problem, {**ratios, "accepted/tiled.cu": 1.1})[1]


@pytest.mark.parametrize(
    ("slug", "said"), [("multi_gpu_saxpy", "needs 4 NVIDIA GPUs"), ("collective_allreduce", "NCCL")]
)
def test_a_problem_for_several_gpus_is_skipped_on_one(fake_driver, slug, said):
    fake_driver()
    check = expectations(find_problem(slug))[0].check("cuda", 0, SESSION)
    assert (check.passed, check.skipped) == (False, True)
    assert said in check.detail
