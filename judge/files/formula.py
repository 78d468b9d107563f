"""Arithmetic over a problem's sizes, such as `rows * cols <= 2**26`, with Python's syntax.

The parser is made with parsy, and not with `ast.parse` as in most formula libraries. Before Python
3.11.8, `ast.parse` can raise SystemError when two threads run it at once. Hypothesis calls it, and
problems are loaded while Hypothesis runs.
"""

import functools
import operator
import re
from collections.abc import Callable, Collection, Mapping
from typing import Any, NoReturn

import parsy

from judge.errors import UsageError

MOST_POWER_BITS = 1024

_Sizes = Mapping[str, int]
_Term = Callable[[_Sizes], Any]  # a parsed formula, or a part of one
_Operator = Callable[[Any, Any], Any]

_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs}
_PRODUCTS = {"*": operator.mul, "//": operator.floordiv, "%": operator.mod}
_SUMS = {"+": operator.add, "-": operator.sub}
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    ">": operator.gt,
    ">=": operator.ge,
    "!=": operator.ne,
}
_WORDS = {*_FUNCTIONS, "and", "or", "not"}
_SYMBOLS = {*_PRODUCTS, *_SUMS, *_COMPARISONS, "**", "(", ")", ","}
_RESERVED = {"True", "False", "None", "if", "else", "in", "is", "lambda", "for"}
_FIXES = {"/": "write // for division", "^": "write ** for a power"}
_NUMBER = r"0[xXoObB][\da-fA-F_]+|(?:\d[\d_]*\.?[\d_]*|\.\d[\d_]*)(?:[eE][-+]?\d[\d_]*)?"
_TOKEN = re.compile(rf"#.*|((?:{_NUMBER})[jJ]?|\w+|\*\*|//|<<|>>|[<>=!]=|\S)")


class Formula:
    """A checked formula. If the text is not one, this raises ValueError, which says the fix."""

    def __init__(self, text: str, names: Collection[str], place: str = "") -> None:
        self.text, self.place = text.strip(), place
        self._term, self.sizes = _parse(self.text)
        if unknown := [name for name in self.sizes if name not in names]:
            known = f"the sizes known here are {', '.join(names)}" if names else "use a number"
            raise ValueError(f"'{unknown[0]}' is not a size; {known}")

    def __call__(self, sizes: _Sizes) -> Any:
        try:
            value = self._term(sizes)
        except (ArithmeticError, TypeError, RecursionError) as error:
            self.refuse(sizes, f"has no value ({error})")
        if not isinstance(value, int | float):
            self.refuse(sizes, "is not a number")
        return value

    def refuse(self, sizes: _Sizes, complaint: str) -> NoReturn:
        given = ", ".join(f"{name} = {value}" for name, value in sizes.items())
        where = f" when {given}" if given else ""
        raise UsageError(f"{self.place} '{self.text}' {complaint}{where}; change it or the limits.")

    def __repr__(self) -> str:
        return f"Formula({self.text!r})"


@functools.lru_cache(maxsize=4096)
def _parse(text: str) -> tuple[_Term, tuple[str, ...]]:
    """The formula, and the names of the sizes in it."""
    tokens = [token for token in _TOKEN.findall(text) if token]
    for token in tokens:
        if token in _FIXES:
            raise ValueError(f"{_FIXES[token]} in '{text}'")
        if not (token in _SYMBOLS or token in _WORDS or _is_name(token) or _is_number(token)):
            raise ValueError(f"'{text}' may use only numbers, sizes, + - * // % **, min and max")
    try:
        return _grammar().parse(tokens), tuple(filter(_is_name, tokens))
    except (parsy.ParseError, ValueError, RecursionError) as error:
        if isinstance(error, parsy.ParseError) and tokens[error.index :][:1] == [","]:
            raise ValueError(f"write '{text}' without commas") from None
        raise ValueError(f"'{text}' is neither a number nor a formula") from None


def _is_name(token: str) -> bool:
    return token.isidentifier() and token not in _WORDS and token not in _RESERVED


def _is_number(token: str) -> bool:
    return re.fullmatch(_NUMBER, token) is not None


@functools.cache
def _grammar() -> parsy.Parser:
    """The rules go from the operators that bind most tightly to those that bind least."""
    token = parsy.match_item

    def chain(operand: parsy.Parser, operators: Mapping[str, _Operator]) -> parsy.Parser:
        sign = parsy.test_item(operators.__contains__, "operator").map(operators.get)
        return parsy.seq(operand, parsy.seq(sign, operand).many())

    formula, signed, negation = (parsy.forward_declaration() for _ in range(3))
    arguments = formula.sep_by(token(","), min=1) << token(",").optional()
    function = parsy.test_item(_FUNCTIONS.__contains__, "function").map(_FUNCTIONS.get)
    atom = parsy.alt(
        parsy.test_item(_is_number, "number").map(_number),
        parsy.test_item(_is_name, "size").map(operator.itemgetter),
        parsy.seq(function, token("(") >> arguments << token(")")).combine(_call),
        token("(") >> formula << token(")"),
    )
    power = parsy.seq(atom, parsy.seq(token("**").result(_power), signed).at_most(1))
    minus = (token("-") >> signed).map(lambda term: _call(operator.neg, [term]))
    signed.become(minus | token("+") >> signed | power.combine(_left_to_right))
    product = chain(signed, _PRODUCTS).combine(_left_to_right)
    total = chain(product, _SUMS).combine(_left_to_right)
    negated = (token("not") >> negation).map(lambda term: _call(operator.not_, [term]))
    negation.become(negated | chain(total, _COMPARISONS).combine(_comparison))
    conjunction = negation.sep_by(token("and"), min=1).map(_all)
    formula.become(conjunction.sep_by(token("or"), min=1).map(_any))
    return formula


def _number(token: str) -> _Term:
    value = float(token) if re.fullmatch(r"[\d_]*[.eE].*", token) else int(token, 0)
    return lambda _: value


def _call(function: Callable[..., Any], terms: list[_Term]) -> _Term:
    return lambda sizes: function(*[term(sizes) for term in terms])


def _binary(left: _Term, step: tuple[_Operator, _Term]) -> _Term:
    apply, right = step
    return lambda sizes: apply(left(sizes), right(sizes))


def _left_to_right(first: _Term, steps: list[tuple[_Operator, _Term]]) -> _Term:
    return functools.reduce(_binary, steps, first)


def _comparison(first: _Term, steps: list[tuple[_Operator, _Term]]) -> _Term:
    """`a < b < c` means `a < b and b < c`."""
    lefts = [first, *(right for _, right in steps)]
    return _all(list(map(_binary, lefts, steps))) if steps else first


def _all(terms: list[_Term]) -> _Term:
    return functools.reduce(lambda a, b: lambda sizes: a(sizes) and b(sizes), terms)


def _any(terms: list[_Term]) -> _Term:
    return functools.reduce(lambda a, b: lambda sizes: a(sizes) or b(sizes), terms)


def _power(base: Any, exponent: Any) -> Any:
    """Python's integers have no limit, so `9**9**9` would run for minutes."""
    if isinstance(base, int) and (base.bit_length() - 1) * exponent > MOST_POWER_BITS and base:
        raise OverflowError(f"a power is larger than the limit of 2**{MOST_POWER_BITS}")
    return base**exponent
