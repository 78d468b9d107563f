"""Finding the branches inside `sinf` or a 64-bit division, which the learner did not write.

nvcc expands both in place, under the line that uses them. Their results depend on their operands
anyway, so an unwritten operand is still found if the result is ever used.
"""

from collections.abc import Sequence

from judge.sim.ptx.code import Instruction, Kind, Trait
from judge.sim.ptx.syntax import Label

_LONG_DIVISIONS = {"div.s64", "div.u64", "rem.s64", "rem.u64"}
_POLYNOMIAL_CONSTANTS = 6


def mark_expansions(line: Sequence[Instruction | Label]) -> None:
    """On a line with an expansion, marks the branches that skip only arithmetic as library code."""
    code = [item for item in line if isinstance(item, Instruction)]
    if not any(each.label for each in code) or not _holds_expansion(code):
        return
    # Two points of the line have the same count if nothing with an effect lies between them.
    effects_before: dict[Instruction | Label, int] = {}
    effects = 0
    for item in line:
        effects_before[item] = effects
        effects += isinstance(item, Instruction) and _has_effect(item)
    for each in code:
        if each.label and effects_before.get(each.label) == effects_before[each]:
            each.traits |= Trait.LIBRARY


def _holds_expansion(code: list[Instruction]) -> bool:
    constants = {
        source.value
        for each in code
        if each.opcode.endswith((".f32", ".f64"))
        for source in each.sources
        if source.kind is Kind.IMMEDIATE
    }
    divides = any(each.opcode in _LONG_DIVISIONS for each in code)
    return divides or len(constants) >= _POLYNOMIAL_CONSTANTS


def _has_effect(instruction: Instruction) -> bool:
    if instruction.base == "st":
        return ".local" not in instruction.opcode and ".param" not in instruction.opcode
    return instruction.base in ("atom", "red", "bar", "barrier")
