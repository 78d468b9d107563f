"""Making ordinary operands of those that PTX leaves implicit or attaches to a register's name."""

import re
from dataclasses import replace

from judge.sim.ptx.code import Argument, Register, in_register
from judge.sim.ptx.syntax import Name, Operand

_VIDEO = re.compile(r"v(add|sub|avrg|absdiff|min|max|set|shl|shr)[24]?")
_SELECTED = re.compile(r"(.+)\.([bh][0-7]{1,4})")


def with_selectors(base: str, operands: list[Operand]) -> list[Operand]:
    """A video instruction's `%r1.b2` becomes `%r1`, and `b2` is added as a last operand."""
    if not _VIDEO.fullmatch(base):
        return operands
    plain, selectors = list(operands), [0, 0, 0]
    for index, operand in enumerate(operands[:3]):
        if isinstance(operand, Name) and (found := _SELECTED.fullmatch(operand.text)):
            plain[index] = replace(operand, text=found[1])
            selectors[index] = int.from_bytes(found[2].encode(), "little")
    return [*plain, *selectors]


def add_carry(
    words: list[str], flag: Register, results: list[Argument], sources: list[Argument]
) -> None:
    """The carry flag is a predicate: a last source of addc, and a second result of add.cc."""
    if sources and words[0] in ("addc", "subc", "madc"):
        sources.append(in_register(flag, sources[-1].position + 1))
    if "cc" in words:
        results.append(in_register(flag))
