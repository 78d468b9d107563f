"""Whether the sections Limits and Speed of a statement say what problem.yaml says."""

import math
import re
from collections.abc import Iterator

from judge.files.formula import Formula
from judge.files.text import read_text
from judge.problem.model import Array, Problem, Scalar, Size, Speed
from judge.problem.sections import sections

# 4096, 65,536, 0.5, 1e-5, 2^20 or 2**20
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+|(?:\^|\*\*)\d{1,3})?"
_TIER_ROW = re.compile(rf"^\| *`?([\w.-]+)`? *\| *({_NUMBER}) *\|", re.M)


def disagreements(problem: Problem) -> Iterator[str]:
    """A statement may leave either section out."""
    spec = problem.folder / "spec.md"
    parts = sections(read_text(spec)) if spec.is_file() else {}
    arguments = {parameter.name for parameter in problem.signature.parameters}
    if "Limits" in parts:
        yield from _limits(problem, " ".join(parts["Limits"].replace("`", "").split()), arguments)
    if "Speed" in parts and problem.speed:
        yield from _speed(problem.speed, parts["Speed"], arguments)
    elif _TIER_ROW.search(parts.get("Speed", "")):
        yield "Speed lists tiers, but problem.yaml has none"


def with_ratios(text: str, speed: Speed) -> str:
    """The statement, with problem.yaml's ratio in each tier's row."""
    ratios = {tier.name: tier.ratio for tier in speed.tiers}

    def row(found: re.Match[str]) -> str:
        if ratios.get(found[1], _value(found[2])) == _value(found[2]):
            return found[0]
        return f"{text[found.start() : found.start(2)]}{ratios[found[1]]:g} |"

    return _TIER_ROW.sub(row, text)


def _limits(problem: Problem, text: str, arguments: set[str]) -> Iterator[str]:
    shown = _numbers(text)
    for size in problem.sizes:
        if size.name in arguments:
            yield from _size(size, text, shown)
    for constraint in (*problem.constraints, *problem.untimed_constraints):
        bound = re.search(r"<=? *(\d[-+* \d_]*)$", constraint.text)
        if bound and not _among(Formula(bound[1], ())({}), shown):
            yield f"Limits does not give the constraint {constraint.text}"
    valued: list[Array | Scalar] = [*problem.inputs, *problem.scalars]
    for argument in valued:
        ends = [end({}) for end in argument.range or () if not end.sizes]
        stated = _stated(argument.name, text)
        if len(ends) == 2 and stated and (ends[0], ends[1]) not in stated:
            yield f"Limits does not give the range of {argument.name}, {ends[0]} to {ends[1]}"


def _size(size: Size, text: str, shown: list[float]) -> Iterator[str]:
    low, high = (None if end.sizes else end({}) for end in (size.low, size.high))
    stated = _stated(size.name, text)
    if stated and low is not None and high is not None:
        agrees = (low, high) in stated
    else:  # it is given in words, or by other sizes
        agrees = bool(re.search(rf"\b{size.name}\b", text)) and (not high or _among(high, shown))
    if not agrees:
        yield f"Limits does not say {size.low.text} <= {size.name} <= {size.high.text}"


def _stated(name: str, text: str) -> list[tuple[float, float]]:
    """The bounds in each `1 <= a, name <= 8` of the text."""
    alone = r"(?![\d^]|[,.]\d| [-+*/] \d+\b(?! <))"  # and not the start of a formula
    chain = rf"(-?{_NUMBER}) <= (?:\w+, )*{name}(?:, \w+)* <= (-?{_NUMBER}){alone}"
    return [(_value(low), _value(high)) for low, high in re.findall(chain, text)]


def _speed(speed: Speed, text: str, arguments: set[str]) -> Iterator[str]:
    rows = [(name, _value(ratio)) for name, ratio in _TIER_ROW.findall(text)]
    if rows != [(tier.name, tier.ratio) for tier in speed.tiers]:
        tiers = ", ".join(f"{tier.name} {tier.ratio:g}" for tier in speed.tiers)
        yield f"the table under Speed must list the tiers {tiers}"
    shown = _numbers(_TIER_ROW.sub("", text))
    for name, size in speed.timed.items():
        if name in arguments and not _among(size, shown):
            yield f"Speed does not give the timed {name}, {size:,}"


def _numbers(text: str) -> list[float]:
    return [_value(number) for number in re.findall(rf"(?<![\w.]){_NUMBER}", text)]


def _value(number: str) -> float:
    base, _, power = number.replace(",", "").replace("**", "^").partition("^")
    if not power:
        return float(base)
    size: int = abs(int(float(base))) ** int(power)
    return -size if base.startswith("-") else size


def _among(value: float, shown: list[float]) -> bool:
    return any(number == value or math.isclose(min(number, 1e300), value) for number in shown)
