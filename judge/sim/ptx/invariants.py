"""Finding the instructions that give a thread the same result in every block of a launch.

They depend only on the kernel's parameters, the launch's shape and the thread's index in its block.
In a short kernel they are about half of all instructions. When only bounds are checked, the core
runs them once for each launch and then skips them. They still count as executed.
"""

from collections import Counter

from judge.sim.ptx.code import Instruction, Kind, Register, Trait
from judge.sim.ptx.layout import Block
from judge.sim.ptx.parser import TYPE_BYTES

# Each result may need its own row, and too many rows do not fit in the processor's cache.
MOST_INVARIANTS = 128

# These read nothing but their operands, and cannot fail.
_PURE = {
    *("mov", "cvt", "cvta", "setp", "selp"),
    *("add", "sub", "mul", "mad", "fma", "div", "rem", "neg", "abs", "min", "max", "rcp", "sqrt"),
    *("and", "or", "xor", "not", "shl", "shr", "bfe", "bfi"),
}
_SPECIAL_REGISTERS = {"tid", "ntid", "nctaid", "laneid"}


def mark_invariants(blocks: list[Block], unset: list[Register], parameter_bytes: int) -> None:
    code = [instruction for block in blocks for instruction in block.code]
    # A register with one write, which comes before every read, has only one value.
    writes = Counter(register for instruction in code for register in instruction.writes())
    writes.update(unset)
    invariant: set[Register] = set()
    for instruction in code:
        if (
            len(invariant) < MOST_INVARIANTS
            and not instruction.guard
            and _is_pure(instruction, parameter_bytes)
            and invariant.issuperset(instruction.reads())
            and all(writes[register] == 1 for register in instruction.writes())
        ):
            instruction.traits |= Trait.INVARIANT
            invariant.update(instruction.writes())


def _is_pure(instruction: Instruction, parameter_bytes: int) -> bool:
    match instruction.opcode.split("."), instruction.sources:
        case ["sreg", name, *_], _:
            return name in _SPECIAL_REGISTERS
        case ["ld", "param", *_, element], [address] if element in TYPE_BYTES:
            start = address.value + address.displacement
            size = TYPE_BYTES[element] * len(instruction.results)
            return address.kind is Kind.PARAMETER and 0 <= start <= parameter_bytes - size
    return instruction.base in _PURE
