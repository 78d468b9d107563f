import os
import subprocess
import sys
from pathlib import Path

import pytest

from judge.problem.catalogue import find_problem, find_problems
from judge.problem.edges import fixed_specs
from judge.problem.fuzzing import fuzzed_specs
from judge.problem.limits import limit_specs, limits

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("problem", find_problems([ROOT]), ids=lambda problem: problem.slug)
def test_cases_stay_within_the_limits_and_reach_them(problem):
    fixed = fixed_specs(problem, 3) + limit_specs(problem, 3)
    assert all(problem.allows(r.shape) for r in fixed + fuzzed_specs(problem, 3, 40))
    for name, limit in limits(problem).items():
        assert max(spec.shape[name] for spec in fixed) == limit


@pytest.mark.parametrize("slug", ["softmax", "matrix_transpose", "matrix_multiplication"])
def test_the_simulator_meets_the_edges_whatever_the_seed(slug):
    problem = find_problem(slug)
    shapes = [[r.sizes for r in fixed_specs(problem, seed)] for seed in (1, 2)]
    assert shapes[0] == shapes[1]
    assert max(problem.elements(dict(sizes)) for sizes in shapes[0]) > 65536
    for size in problem.sizes:
        assert {1, 3, 4, 5, 33, 257, 1023, 1025} <= {dict(s)[size.name] for s in shapes[0]}


DRAW = """
import constants_of_some_program
from judge.problem.catalogue import find_problem
from judge.problem.fuzzing import fuzzed_specs
print(fuzzed_specs(find_problem("softmax"), 7, 120))
"""


def test_a_seed_gives_the_same_cases_in_any_program(tmp_path):
    (tmp_path / "constants_of_some_program.py").write_text(f"SIZES = {list(range(1000, 3000, 7))}")
    environment = {**os.environ, "CI": "true", "PYTHONPATH": str(ROOT), "PYTHONHASHSEED": "5"}
    other = subprocess.run(
        [sys.executable, "-c", DRAW], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    problem = find_problem("softmax")
    assert other.stdout.strip() == str(fuzzed_specs(problem, 7, 120))
    assert fuzzed_specs(problem, 8, 120) != fuzzed_specs(problem, 7, 120)
    assert not (tmp_path / ".hypothesis").exists()


NOISY = """
import random
from judge.problem import catalogue, fuzzing
fit = fuzzing.fit
fuzzing.fit = lambda *arguments: (random.random(), fit(*arguments))[1]
fuzzing.fuzzed_specs(catalogue.find_problem("softmax"), 7, 3)
"""


def test_other_users_of_random_bring_the_learner_no_warning():
    run = subprocess.run([sys.executable, "-c", NOISY], cwd=ROOT, capture_output=True, text=True)
    assert (run.returncode, run.stderr) == (0, "")


def test_untimed_cases_keep_to_their_limits():
    problem = find_problem("rgb_to_grayscale").untimed()
    shapes = [spec.shape for spec in fixed_specs(problem, 3) + limit_specs(problem, 3)]
    assert max(shape["width"] for shape in shapes) == 4096
    assert 0.99 * 2**22 < max(shape["width"] * shape["height"] for shape in shapes) <= 2**22
