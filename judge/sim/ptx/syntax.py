"""PTX as it is written: the parser's output, and the translator's input."""

from dataclasses import dataclass, field

from judge.errors import JudgeError


class PtxError(JudgeError):
    """The text is not PTX."""


@dataclass(frozen=True, slots=True)
class Name:
    """A register, variable, function or label, perhaps with an offset or a `!`."""

    text: str
    offset: int = 0
    negated: bool = False


@dataclass(frozen=True, slots=True)
class Real:
    """A floating-point literal: the bits of a float or of a double."""

    bits: int
    width: int


Scalar = Name | Real | int


@dataclass(frozen=True, slots=True)
class Address:
    """`[base+offset]`."""

    base: Name | int


@dataclass(frozen=True, slots=True)
class Group:
    """`{a, b}`, `a|b` or, in a call, `(a, b)`."""

    items: tuple[Scalar, ...]


Operand = Scalar | Address | Group


@dataclass(eq=False, slots=True)
class Variable:
    name: str
    space: str  # reg, param, local, shared, global or const
    type: str
    size: int
    alignment: int
    external: bool = False
    managed: bool = False
    initial: list[Scalar] = field(default_factory=list)


@dataclass(eq=False, slots=True)
class Label:
    name: str
    targets: tuple[str, ...] = ()  # Of a .branchtargets list.


@dataclass(eq=False, slots=True)
class Scope:
    """What one pair of braces declares."""

    parent: "Scope | None" = None
    names: dict[str, Variable | Label] = field(default_factory=dict)
    families: dict[str, tuple[Variable, int]] = field(default_factory=dict)  # %r<9>

    def find(self, name: str) -> Variable | Label | None:
        scope: Scope | None = self
        while scope:
            if found := scope.names.get(name) or scope._member(name):
                return found
            scope = scope.parent
        return None

    def _member(self, name: str) -> Variable | None:
        stem = name.rstrip("0123456789")
        for split in range(max(len(stem), len(name) - 9), len(name)):
            first, count = self.families.get(name[:split], (None, 0))
            if first and int(name[split:]) < count:
                member = Variable(name, first.space, first.type, first.size, first.alignment)
                self.names[name] = member
                return member
        return None


Position = tuple[int, int, int]  # File number, line and column.


@dataclass(frozen=True, slots=True)
class Loc:
    position: Position
    inlined_at: Position | None


@dataclass(slots=True)
class Statement:
    opcode: str
    guard: Name | None
    operands: list[Operand] | None  # None where they have a form that the simulator lacks.
    scope: Scope
    used_bytes: int = 0  # Of a load that nvcc widened: one bit for each byte that the source reads.


@dataclass(slots=True)
class Function:
    name: str
    is_kernel: bool
    returns: list[Variable]
    parameters: list[Variable]
    max_threads: int = 0
    body: list[Statement | Label | Loc] | None = None  # None if it is only declared.


@dataclass(slots=True)
class Module:
    scope: Scope = field(default_factory=Scope)
    variables: list[Variable] = field(default_factory=list)  # Global and constant.
    functions: dict[str, Function] = field(default_factory=dict)
    files: dict[int, str] = field(default_factory=dict)
