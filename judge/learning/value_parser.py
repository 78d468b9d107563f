"""Parsing NAME=VALUES in the forms that people type and paste."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from judge.errors import UsageError
from judge.files.document import suggestion
from judge.i18n import _
from judge.problem.model import Problem

_NAME = re.compile(r"(\w+)\s*=")
_ROW_END = re.compile(r"[;\n\]}]")
_NESTED_END = re.compile(r"[\]}][\s,]*[\]}]")
_PUNCTUATION = str.maketrans({"\u2212": "-", "\u3001": ",", **dict.fromkeys("[{\"'\ufeff", " ")})


class Typed(NamedTuple):
    rows: list[list[float]]
    by_row: bool  # as in [[1, 2, 3]] or 1, 2; 3, 4. A plain list says nothing about the shape


def parse_values(problem: Problem, words: Sequence[str]) -> dict[str, Typed]:
    """Each name's values. It does not matter where the shell split the words."""
    names = [*(size.name for size in problem.sizes), *problem.given_names]
    text = unicodedata.normalize("NFKC", " ".join(words)).translate(_PUNCTUATION)
    stray, *pairs = _NAME.split(text)
    if stray.strip():
        if not problem.inputs:
            raise UsageError(_("Write '{stray}' as NAME=VALUES.", stray=stray.strip()))
        name = problem.inputs[0].name
        raise UsageError(
            _(
                "Write '{stray}' as NAME=VALUES, for example {name}=1,2,3.",
                stray=stray.strip(),
                name=name,
            )
        )
    matrices = [array.name for array in problem.inputs if len(array.dimensions) > 1]
    given = {}
    for name, values in zip(pairs[::2], pairs[1::2], strict=True):
        if name not in names:
            raise UsageError(
                _(
                    "{slug} has no argument {name}; {suggestion}",
                    slug=problem.slug,
                    name=name,
                    suggestion=suggestion(name, names),
                )
            )
        if name in given:
            raise UsageError(_("{name} is given twice.", name=name))
        _check_commas(name, values.strip(), has_rows=name in matrices)
        split = (re.findall(r"[^\s,]+", row) for row in _ROW_END.split(values))
        rows = [[_number(name, word) for word in row] for row in split if row]
        if not rows:
            raise UsageError(_("{name} has no value.", name=name))
        given[name] = Typed(rows, by_row=len(rows) > 1 or bool(_NESTED_END.search(values)))
    return given


def _check_commas(name: str, text: str, *, has_rows: bool) -> None:
    """A comma separates values. Refuse one that could be a decimal or thousands separator."""
    if re.search(r"(^|,)\s*,", text):
        raise UsageError(_("{name} has a comma with no value before it.", name=name))
    grouped = re.search(r"-?\d+[,\s]0\d+", text)
    decimal = re.search(r"-?\d+,\d+", text)
    spaced = "." not in text and re.search(r"\d\s+[-+\d]", text)
    other_separator = not has_rows and (spaced or ";" in text.rstrip(";"))
    if ambiguous := grouped or (other_separator and decimal):
        raise UsageError(
            _(
                "Is '{ambiguous}' in {name} one number or two? Write numbers like 1000 and "
                "1.5, and separate them with commas.",
                ambiguous=ambiguous[0],
                name=name,
            )
        )


def _number(name: str, word: str) -> float:
    try:
        return float(re.sub(r"(?<=[\d.])[fF]$", "", word))
    except ValueError:
        raise UsageError(
            _(
                "{name} must be numbers with commas between them, not '{word}'.",
                name=name,
                word=word,
            )
        ) from None
