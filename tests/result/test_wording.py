"""Every finding that the code makes has words, and gets the parameters that they name."""

import ast
import string
from pathlib import Path

import pytest

from judge.result import Kind, error, note
from judge.result.wording import WordingError, entries, phrase, ratio_words

PACKAGE = Path(__file__).parents[2] / "judge"


def fields(key):
    parts = (string.Formatter().parse(text) for text in entries()[key].values())
    return {name for part in parts for _, name, _, _ in part if name}


def uses():
    """Each call that names its key in plain text, with its keyword arguments."""
    for file in PACKAGE.rglob("*.py"):
        for call in ast.walk(ast.parse(file.read_text())):
            if not isinstance(call, ast.Call) or not isinstance(call.func, ast.Name):
                continue
            match call.func.id, call.args:
                case "phrase", [ast.Constant(key)]:
                    pass
                case "error" | "warning" | "note" | "finding", [
                    ast.Attribute(attr=kind),
                    ast.Constant(variant),
                    *_,
                ]:
                    key = f"{Kind[kind]}.{variant}"
                case _:
                    continue
            yield key, {keyword.arg for keyword in call.keywords}


def test_every_use_fits_its_template():
    found = list(uses())
    assert len(found) > 100
    assert [key for key, _ in found if key not in entries()] == []
    assert [key for key, given in found if None not in given and fields(key) - given] == []


def test_phrases_nest_and_users_text_stays_text():
    inner = error(Kind.JUDGE_ERROR, "text", text="{braces} and {0}")
    outer = note(Kind.CHECKS_SKIPPED, "sanitizer", tools=["a", "b", "c"], reason=inner.phrase)
    assert outer.message.endswith("ran a, b and c instead. {braces} and {0}")


@pytest.mark.parametrize(("count", "said"), [(1, "1 argument,"), (2, "2 arguments,")])
def test_a_noun_follows_its_number(count, said):
    fault = phrase("solve.count", found=count, wanted=4)
    assert said in error(Kind.SIGNATURE, "solve", fault=fault, signature="").message


def test_a_finding_without_words_is_the_judges_error():
    with pytest.raises(WordingError):
        error(Kind.RACE, "no_such_variant")


@pytest.mark.parametrize(
    ("ratio", "said"),
    [(0.26, "0.26"), (0.26001, "0.261"), (0.2599, "0.26"), (2.001, "2.01"), (0.1 + 0.2, "0.3")],
)
def test_a_ratio_that_misses_a_threshold_does_not_read_as_equal_to_it(ratio, said):
    assert ratio_words(ratio) == said
