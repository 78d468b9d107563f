"""Formulas in problem.yaml."""

import ast

import pytest

from judge.files.formula import Formula
from judge.problem.catalogue import find_problem


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("min(N, max(2, (N - 1) // 2))", 3),
        ("0x10 + 1_000 * -N", -6984),
        ("1e-1 * 10 ** 2 % N", 3.0),
        ("N >= 2 and not N == 3", True),
        ("abs(1 -\n N)", 6),
    ],
)
def test_a_formula_has_its_value(text, value):
    assert Formula(text, ["N"])({"N": 7}) == value


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("N / 2", "write // for division"),
        ("1,000", "without commas"),
        ("min((1, 2))", "without commas"),
        ("M + 1", "'M' is not a size; the sizes known here are N"),
        ("N +", "neither a number nor a formula"),
        *(
            (text, "may use only")
            for text in ("N.real", "'N'", "f'{N}'", "[N]", "N << 1", "2j", "True", "1 if N else 2")
        ),
    ],
)
def test_anything_else_is_refused_with_the_fix(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        Formula(text, ["N"])


def test_loading_a_problem_cannot_disturb_another_threads_parse(monkeypatch):
    def disturbed(*_, **__):
        raise SystemError("AST constructor recursion depth mismatch")

    with monkeypatch.context() as patch:
        patch.setattr(ast, "parse", disturbed)
        problem = find_problem("matrix_multiplication")
    assert problem.allows(problem.example.sizes)
