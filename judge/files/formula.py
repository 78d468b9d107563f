"""Arithmetic over a problem's sizes, such as `rows * cols <= 2**26`."""

import io
import keyword
import tokenize
from collections.abc import Collection, Mapping
from typing import Any, NoReturn

from judge.errors import UsageError

_FUNCTIONS = {"min": min, "max": max, "abs": abs}
_OPERATORS = {"+", "-", "*", "//", "%", "**", "<", "<=", ">", ">=", "==", "!=", "and", "or", "not"}
_FIXES = {"/": "write // for division", "^": "write ** for a power"}


def _check(text: str, names: Collection[str]) -> None:
    """Reads tokens, since `ast.parse` in two threads at once can raise SystemError in Python 3.11.

    Hypothesis calls it, and problems are loaded while Hypothesis runs.
    """
    in_call, previous = [False], ""
    for kind, word, *_ in tokenize.generate_tokens(io.StringIO(text).readline):
        if word in _FIXES:
            raise ValueError(f"{_FIXES[word]} in '{text}'")
        if word == "(":
            in_call.append(previous in _FUNCTIONS)
        elif word == ")":
            in_call.pop()
        elif word == ",":
            if not in_call[-1]:
                raise ValueError(f"write '{text}' without commas")
        elif kind == tokenize.NAME and not keyword.iskeyword(word):
            if word not in (*names, *_FUNCTIONS):
                known = f"the sizes known here are {', '.join(names)}" if names else "use a number"
                raise ValueError(f"'{word}' is not a size; {known}")
        elif kind == tokenize.COMMENT or not word.strip():
            continue
        elif word not in _OPERATORS and (kind != tokenize.NUMBER or word[-1] in "jJ"):
            raise ValueError(f"'{text}' may use only numbers, sizes, + - * // % **, min and max")
        previous = word


class Formula:
    """A checked formula. Building one raises ValueError with the fix."""

    def __init__(self, text: str, names: Collection[str], place: str = "") -> None:
        self.text, self.place = text.strip(), place
        try:
            self._code = compile(self.text, "<problem.yaml>", "eval")
        except (SyntaxError, ValueError):
            raise ValueError(f"'{text}' is neither a number nor a formula") from None
        _check(self.text, names)

    def __call__(self, sizes: Mapping[str, int]) -> Any:
        try:
            value = eval(self._code, {"__builtins__": _FUNCTIONS}, dict(sizes))
        except (ArithmeticError, TypeError) as error:
            self.refuse(sizes, f"has no value ({error})")
        if not isinstance(value, int | float):
            self.refuse(sizes, "is not a number")
        return value

    def refuse(self, sizes: Mapping[str, int], complaint: str) -> NoReturn:
        given = ", ".join(f"{name} = {value}" for name, value in sizes.items())
        where = f" when {given}" if given else ""
        raise UsageError(f"{self.place} '{self.text}' {complaint}{where}; change it or the limits.")

    def __repr__(self) -> str:
        return f"Expression({self.text!r})"
