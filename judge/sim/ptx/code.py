"""PTX as the core runs it: flat operands, resolved names, and facts found by analysis.

The numbers of the enumerations are those of core/program.cpp and core/instruction.h.
"""

import enum
from dataclasses import dataclass, field

from judge.sim.ptx.syntax import Label, Variable


class Kind(enum.IntEnum):
    REGISTER = 0
    IMMEDIATE = 1
    VARIABLE = 2  # The address of a global or constant variable, by its number.
    SHARED = 3  # The address of a shared variable, by its number.
    FUNCTION = 4  # The address of a function, by its number.
    PARAMETER = 5  # The address of a kernel's parameter, by its offset.
    UNDEFINED = 6  # An immediate that the compiler chose for an uninitialised variable.


class Trait(enum.IntFlag):
    LIBRARY = 1  # Inlined from a header that the learner did not write.
    SYNCHRONIZES = 2  # A load that polls a flag or is an atomic's first guess. It counts as atomic.
    MAY_WAIT = 4  # A back edge of a loop that reads what other threads may be changing.
    SPINS = 8  # A back edge of a loop that does nothing but wait for them.
    RESULT_USED = 16  # An atomic whose result is used.
    INVARIANT = 32  # It gives a thread the same result in every block; see invariants.py.


NO_TRAITS = Trait(0)


@dataclass(eq=False, slots=True)
class Register:
    bits: int  # 1 for a predicate; 0 for the sink `_`, which takes any width.
    row: int = 0  # Its place in the frame, once assigned.


@dataclass(slots=True)
class Argument:
    kind: Kind
    register: Register | None = None
    value: int = 0
    displacement: int = 0
    position: int = 0  # Which comma-separated operand it is part of.
    negated: bool = False
    is_address: bool = False


def in_register(register: Register, position: int = 0) -> Argument:
    return Argument(Kind.REGISTER, register, position=position)


def immediate(value: int, position: int = 0) -> Argument:
    return Argument(Kind.IMMEDIATE, value=value, position=position)


Place = tuple[str, int]  # A file of the learner's, and a line.
NOWHERE: Place = ("", 0)


@dataclass(eq=False, slots=True)
class Instruction:
    opcode: str
    results: list[Argument]
    sources: list[Argument]
    place: Place
    traits: Trait = NO_TRAITS
    guard: Argument | None = None
    label: Label | None = None  # Where a branch goes,
    target: int = 0  # and its index once the code is laid out.

    @property
    def base(self) -> str:
        return self.opcode.partition(".")[0]

    def reads(self) -> list[Register]:
        arguments = [*self.sources, self.guard] if self.guard else self.sources
        return [argument.register for argument in arguments if argument.register]

    def writes(self) -> list[Register]:
        return [argument.register for argument in self.results if argument.register]


@dataclass(slots=True)
class Area:
    """Variables laid out one after another."""

    offsets: dict[Variable, int] = field(default_factory=dict)
    size: int = 0

    def offset(self, variable: Variable) -> int:
        if variable not in self.offsets:
            self.offsets[variable] = self.size + -self.size % variable.alignment
            self.size = self.offsets[variable] + variable.size
        return self.offsets[variable]


@dataclass(slots=True)
class Routine:
    """A lowered function. One with no code is external, such as vprintf."""

    name: str
    is_kernel: bool
    max_threads: int
    parameters: list[tuple[int, int]] = field(default_factory=list)  # Offsets and sizes.
    returns: list[tuple[int, int]] = field(default_factory=list)
    local_bytes: int = 0
    call_bytes: int = 0  # A function's own parameters, and those of the calls it makes.
    rows: int = 0
    unset: list[Register] = field(default_factory=list)  # May be read before they are written.
    code: list[Instruction] = field(default_factory=list)
