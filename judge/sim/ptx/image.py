"""Writing the program image that core/program.cpp reads. Numbers are little-endian."""

import struct
from collections.abc import Iterable, Mapping

from judge.sim.ptx.code import NOWHERE, Argument, Instruction, Kind, Place, Routine, Trait
from judge.sim.ptx.idioms import reads_from_other_blocks
from judge.sim.ptx.parser import TYPE_BYTES
from judge.sim.ptx.syntax import Module, Name, PtxError, Real, Variable
from judge.sim.ptx.translate import Symbols, real_bits

MAGIC = b"JPTX"
VERSION = 1
_ARGUMENT = struct.Struct("<BBBBiQ")
_INSTRUCTION = struct.Struct("<IIIBBBB")


def write_image(
    module: Module, symbols: Symbols, routines: list[Routine], registers: Mapping[str, int]
) -> bytes:
    code = [instruction for routine in routines for instruction in routine.code]
    opcodes = {opcode: n for n, opcode in enumerate(dict.fromkeys(each.opcode for each in code))}
    distinct = dict.fromkeys([NOWHERE, *(each.place for each in code)])
    places = {place: n for n, place in enumerate(distinct)}
    reach = _Reach(module, symbols, routines)
    return b"".join(
        [
            MAGIC + _words(VERSION),
            _list(map(_text, opcodes)),
            _list(_text(file) + _words(line) for file, line in places),
            _list(_variable(variable, module, symbols) for variable in symbols.variables),
            _list(
                _text(each.name) + _words(each.size, each.alignment, each.external)
                for each in symbols.shared
            ),
            _list(
                _routine(routine, registers.get(routine.name, 0), reach.of(routine))
                + _list(_instruction(each, opcodes, places) for each in routine.code)
                for routine in routines
            ),
        ]
    )


class _Reach:
    """Finds the functions that a kernel may call, directly or not."""

    def __init__(self, module: Module, symbols: Symbols, routines: list[Routine]) -> None:
        self._routines = routines
        self._in_tables = {
            symbols.functions[value.text]
            for variable in module.variables
            for value in variable.initial
            if isinstance(value, Name) and value.text in symbols.functions
        }

    def of(self, kernel: Routine) -> list[Instruction]:
        """All the code that it may run; nothing for a function that is not a kernel."""
        code = list(kernel.code) if kernel.is_kernel else []
        seen: set[int] = set()
        for instruction in code:
            named = {each.value for each in instruction.sources if each.kind == Kind.FUNCTION}
            if instruction.opcode == "call" and not named:
                named = self._in_tables
            for number in sorted(named - seen):
                seen.add(number)
                code += self._routines[number].code
        return code


def _routine(routine: Routine, registers: int, reach: list[Instruction]) -> bytes:
    shared = {each.value for one in reach for each in one.sources if each.kind == Kind.SHARED}
    return b"".join(
        [
            _text(routine.name),
            _words(
                routine.is_kernel, any(map(reads_from_other_blocks, reach)), routine.max_threads
            ),
            _words(any(Trait.RESULT_USED in each.traits for each in reach)),
            _words(registers, routine.rows, routine.local_bytes, routine.call_bytes),
            _list(_words(*each) for each in routine.parameters),
            _list(_words(*each) for each in routine.returns),
            _list(_words(each.row, each.bits) for each in routine.unset),
            _list(map(_words, sorted(shared))),
        ]
    )


def _instruction(
    one: Instruction, opcodes: Mapping[str, int], places: Mapping[Place, int]
) -> bytes:
    guard = [one.guard] if one.guard else []
    head = _INSTRUCTION.pack(
        *(opcodes[one.opcode], places[one.place], one.target),
        *(one.traits, len(guard), len(one.results), len(one.sources)),
    )
    return head + b"".join(map(_argument, guard + one.results + one.sources))


def _argument(argument: Argument) -> bytes:
    register = argument.register
    return _ARGUMENT.pack(
        argument.kind,
        register.bits if register else 0,
        argument.position,
        argument.negated | argument.is_address << 1,
        argument.displacement,
        register.row if register else argument.value % 2**64,
    )


def _variable(variable: Variable, module: Module, symbols: Symbols) -> bytes:
    width = TYPE_BYTES[variable.type]
    data = bytearray()
    pointers = []
    for value in variable.initial:
        if isinstance(value, Name):
            pointers.append(_words(len(data)) + _argument(_pointer(value, module, symbols)))
            value = 0
        elif isinstance(value, Real):
            value = real_bits(value, 64 if width == 8 else 32)
        data += (value % 256**width).to_bytes(width, "little")
    head = _words(variable.size, variable.space == "const", variable.managed, len(data))
    return _text(variable.name) + head + data + _list(pointers)


def _pointer(name: Name, module: Module, symbols: Symbols) -> Argument:
    found = module.scope.find(name.text)
    if isinstance(found, Variable) and found in symbols.variables and abs(name.offset) < 2**31:
        return Argument(Kind.VARIABLE, value=symbols.variables[found], displacement=name.offset)
    if name.text in symbols.functions:
        return Argument(Kind.FUNCTION, value=symbols.functions[name.text])
    raise PtxError(f"The PTX is malformed: {name.text[:40]} in an initial value is unknown.")


def _words(*values: int) -> bytes:
    if max(values) >= 2**32:
        raise PtxError("The PTX declares more than 4 GiB of variables in one function.")
    return struct.pack(f"<{len(values)}I", *values)


def _text(text: str) -> bytes:
    encoded = text.encode(errors="replace")
    return _words(len(encoded)) + encoded


def _list(items: Iterable[bytes]) -> bytes:
    parts = list(items)
    return _words(len(parts)) + b"".join(parts)
