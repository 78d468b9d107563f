"""Formulas in problem.yaml."""

import ast
import random

import pytest

from judge import UsageError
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
        ("(" * 5000 + "1" + ")" * 5000, "neither a number nor a formula"),
        ("010", "neither a number nor a formula"),
        ("N +", "neither a number nor a formula"),
        *(
            (text, "may use only")
            for text in ("N.real", "'N'", "f'{N}'", "[N]", "N << 1", "2j", "True", "1 if N else 2")
        ),
    ],
    ids=lambda text: text[:20],
)
def test_anything_else_is_refused_with_the_fix(text, complaint):
    with pytest.raises(ValueError, match=complaint):
        Formula(text, ["N"])


def random_formula(draw, depth):
    if not depth:
        return draw.choice(["N", "M", "0", "2", "3", "1.5"])
    left, right = (random_formula(draw, draw.randrange(depth)) for _ in range(2))
    operators = ["+", "-", "*", "//", "%", "<", "<=", "==", "!=", ">", ">=", "and", "or"]
    forms = [f"{left} {operator} {right}" for operator in operators]
    forms += [f"({left})", f"-{left}", f"(not {left})", f"min({left}, {right})", f"abs({left})"]
    return draw.choice([*forms, f"({left} ** 2)", f"(2 ** -N ** 2 * {left})"])


def test_formulas_mean_what_they_mean_in_python():
    draw, sizes = random.Random(1), {"N": 2, "M": 5}
    for text in (random_formula(draw, 5) for _ in range(500)):
        formula = Formula(text, sizes)
        try:
            expected = eval(text, dict(sizes))
        except ZeroDivisionError:
            with pytest.raises(UsageError, match="has no value"):
                formula(sizes)
        else:
            assert formula(sizes) == expected, text


@pytest.mark.parametrize("text", ["9**9**9", "(2**1000)**1000", "N**N**N**N", "2.0**2000"])
def test_a_huge_power_is_refused(text):
    with pytest.raises(UsageError, match="has no value"):
        Formula(text, ["N"])({"N": 7})


def test_loading_a_problem_cannot_disturb_another_threads_parse(monkeypatch):
    def disturbed(*_, **__):
        raise SystemError("AST constructor recursion depth mismatch")

    with monkeypatch.context() as patch:
        patch.setattr(ast, "parse", disturbed)
        problem = find_problem("matrix_multiplication")
    assert problem.allows(problem.example.sizes)
