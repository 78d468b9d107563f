"""Resolving the names in one function and flattening its statements into instructions."""

import math
import struct
from dataclasses import dataclass, field, replace

from judge.sim.ptx import code, syntax
from judge.sim.ptx.code import Area, Argument, Instruction, Kind, Register, Trait
from judge.sim.ptx.code import immediate as constant
from judge.sim.ptx.expansions import mark_expansions
from judge.sim.ptx.implicit import add_carry, with_selectors
from judge.sim.ptx.parser import TYPE_BYTES
from judge.sim.ptx.places import Cursor
from judge.sim.ptx.syntax import Address, Group, Label, Loc, Name, PtxError, Real, Statement

# Every other instruction writes its first operand, unless that is an address.
_WITHOUT_RESULT = {"bar", "barrier", "nanosleep", "cp", "pmevent", "stackrestore", "setmaxnreg"}
# nvcc folds `undefined + x` to this NaN and continues to compute with it.
_FOLDED_UNDEFINED = (Real(0x7FC00000, 32), Real(0x7FF8000000000000, 64))
_MOST_OPERANDS = 200


@dataclass(slots=True)
class Symbols:
    """The image's numbers for the variables and functions that all functions can refer to."""

    variables: dict[syntax.Variable, int]
    functions: dict[str, int]
    shared: dict[syntax.Variable, int] = field(default_factory=dict)


class _UnsupportedError(Exception):
    """The statement may be valid PTX, but has a form that the simulator lacks."""


def real_bits(value: Real, width: int) -> int:
    """The literal as a float of `width` bits."""
    if value.width == width:
        return value.bits
    source, target = ("<f", "<d") if width == 64 else ("<d", "<f")
    (number,) = struct.unpack(source, value.bits.to_bytes(value.width // 8, "little"))
    try:
        return int.from_bytes(struct.pack(target, number), "little")
    except OverflowError:
        return int.from_bytes(struct.pack(target, math.copysign(math.inf, number)), "little")


class Translator:
    def __init__(self, function: syntax.Function, symbols: Symbols, cursor: Cursor) -> None:
        self.locals, self.calls, self.kernel_parameters = Area(), Area(), Area()
        self._function = function
        self._symbols = symbols
        self._cursor = cursor
        self._registers: dict[syntax.Variable, Register] = {}
        self._carry = Register(1)
        self._output: list[Instruction | Label] = []
        own = self.kernel_parameters if function.is_kernel else self.calls
        self.parameters = [(own.offset(each), each.size) for each in function.parameters]
        self.returns = [(self.calls.offset(each), each.size) for each in function.returns]

    def translate(self) -> list[Instruction | Label]:
        position, start = None, 0  # Of the source line that is being translated.
        for item in self._function.body or ():
            if isinstance(item, Loc):
                if item.position[1] and item.position != position:
                    mark_expansions(self._output[start:])
                    position, start = item.position, len(self._output)
                self._cursor.move(item)
            elif isinstance(item, Label):
                self._output.append(item)
            else:
                try:
                    self._statement(item)
                except _UnsupportedError:
                    self._emit(f"?{item.opcode}", [], [])
        mark_expansions(self._output[start:])
        self._emit("ret", [], [])
        return self._output

    def _emit(self, opcode: str, results: list[Argument], sources: list[Argument]) -> Instruction:
        traits = Trait.LIBRARY if self._cursor.in_library else code.NO_TRAITS
        instruction = Instruction(opcode, results, sources, self._cursor.place, traits)
        self._output.append(instruction)
        return instruction

    def _temporary(self, opcode: str, bits: int, sources: list[Argument]) -> Argument:
        register = Register(bits)
        self._emit(opcode, [code.in_register(register)], sources)
        return code.in_register(register)

    def _statement(self, statement: Statement) -> None:
        if statement.operands is None:
            raise _UnsupportedError
        guard = self._name(statement.guard, statement) if statement.guard else None
        if guard and not (guard.register and guard.register.bits == 1):
            raise self._error(f"the guard of {statement.opcode[:40]} is not a predicate")
        match statement.opcode.partition(".")[0], statement.operands:
            case "bra", [Name(text)]:
                branch = self._emit("bra", [], [])
                branch.guard, branch.label = guard, self._label(text, statement)
            case "bra", _:
                raise self._error("a branch needs one label")
            case "brx", [Name() as index, Name(table)] if not guard:
                self._jump_table(self._name(index, statement), table, statement)
            case "call", operands:
                self._call(operands, statement).guard = guard
            case _, operands:
                self._ordinary(operands, statement, guard)

    def _jump_table(self, index: Argument, table: str, statement: Statement) -> None:
        for number, target in enumerate(self._label(table, statement).targets):
            chosen = self._temporary(
                "setp.eq.u32", 1, [replace(index, position=1), constant(number, 2)]
            )
            branch = self._emit("bra", [], [])
            branch.guard, branch.label = chosen, self._label(target, statement)
        self._emit("trap", [], [])

    def _call(self, operands: list[syntax.Operand], statement: Statement) -> Instruction:
        """Sources: the callee, then offsets of the returns (position 1) and the arguments (2)."""
        match operands:
            case [Group(returns), Name() as callee, *rest]:
                pass
            case [Name() as callee, *rest]:
                returns = ()
            case _:
                raise self._error("a call names no function")
        arguments = rest[0].items if rest and isinstance(rest[0], Group) else ()
        sources = [self._name(callee, statement)]
        for position, items in ((1, returns), (2, arguments)):
            for item in items:
                found = statement.scope.find(item.text) if isinstance(item, Name) else None
                if not isinstance(found, syntax.Variable) or found.space != "param":
                    raise _UnsupportedError
                sources.append(constant(self.calls.offset(found), position))
        if len(sources) > _MOST_OPERANDS:
            raise _UnsupportedError
        return self._emit("call", [], sources)

    def _ordinary(
        self, operands: list[syntax.Operand], statement: Statement, guard: Argument | None
    ) -> None:
        opcode = statement.opcode
        words = opcode.split(".")
        if words[0] == "mov" and (special := self._special_move(operands, statement)):
            special.guard = guard
            return
        operands = with_selectors(words[0], operands)
        has_result = words[0] not in _WITHOUT_RESULT or "red" in words
        results: list[Argument] = []
        sources: list[Argument] = []
        for position, operand in enumerate(operands):
            if isinstance(operand, Address):
                address, opcode = self._address(operand, statement, opcode)
                address.position = position
                sources.append(address)
                continue
            for item in operand.items if isinstance(operand, Group) else (operand,):
                argument = self._scalar(item, statement, words)
                argument.position = position
                (results if has_result and position == 0 else sources).append(argument)
        add_carry(words, self._carry, results, sources)
        if len(operands) + len(results) + len(sources) > _MOST_OPERANDS:
            raise _UnsupportedError
        if not all(result.register for result in results):
            raise _UnsupportedError
        if words[0] == "ld" and statement.used_bytes:
            opcode += ".partly"
            sources.append(constant(statement.used_bytes, len(operands)))
        if words[0] == "cvt" and len(results) == len(sources) == 1 and len(words) > 2:
            self._convert(opcode, results[0], sources[0], guard)
        else:
            self._emit(opcode, results, sources).guard = guard

    def _special_move(
        self, operands: list[syntax.Operand], statement: Statement
    ) -> Instruction | None:
        match operands:
            case [Name() as to, Name(text)] if text[0] == "%" and not statement.scope.find(text):
                result = self._name(to, statement)
                if result.register:
                    return self._emit(f"sreg.{text[1:]}", [result], [])
        return None

    def _convert(
        self, opcode: str, result: Argument, source: Argument, guard: Argument | None
    ) -> None:
        """cvt may hold a narrow value in a 64-bit register; the core wants exact widths."""
        to_type, from_type = opcode.split(".")[-2:]
        if source.register and source.register.bits == 64 and TYPE_BYTES.get(from_type, 8) < 8:
            source = replace(self._temporary("cvt.u32.u64", 32, [source]), position=1)
        if result.register and result.register.bits == 64 and TYPE_BYTES.get(to_type, 8) < 8:
            source = replace(self._temporary(opcode, 32, [source]), position=1)
            opcode = "cvt.s64.s32" if to_type[0] == "s" else "cvt.u64.u32"
        self._emit(opcode, [result], [source]).guard = guard

    def _address(self, operand: Address, statement: Statement, opcode: str) -> tuple[Argument, str]:
        """A device function's parameters live in its frame, which changes the opcode's space."""
        base = operand.base
        found = statement.scope.find(base.text) if isinstance(base, Name) else None
        if isinstance(base, int):
            argument = constant(base)
        elif isinstance(found, syntax.Variable) and self._in_call_area(found):
            argument = constant(self.calls.offset(found) + base.offset)
            opcode = opcode.replace(".param::func", ".param").replace(".param", ".frame")
        else:
            argument = self._name(base, statement)
            if not self._function.is_kernel:
                opcode = opcode.replace(".param", ".local")
        argument.is_address = True
        return argument, opcode

    def _in_call_area(self, variable: syntax.Variable) -> bool:
        return variable.space == "param" and variable not in self.kernel_parameters.offsets

    def _scalar(self, item: syntax.Scalar, statement: Statement, words: list[str]) -> Argument:
        if isinstance(item, Name):
            return self._name(item, statement)
        if isinstance(item, int):
            return constant(item)
        width = {"f32": 32, "f64": 64}.get(words[-1], item.width)
        argument = constant(real_bits(item, width))
        if item in _FOLDED_UNDEFINED and words[0] in ("add", "sub", "mul", "fma", "div"):
            argument.kind = Kind.UNDEFINED
        return argument

    def _name(self, name: Name, statement: Statement) -> Argument:
        if abs(name.offset) >= 2**31:
            raise _UnsupportedError
        found = statement.scope.find(name.text)
        if isinstance(found, syntax.Variable):
            argument = self._variable(found)
        elif name.text == "_":
            argument = code.in_register(Register(0))
        elif name.text in self._symbols.functions:
            argument = Argument(Kind.FUNCTION, value=self._symbols.functions[name.text])
        elif name.text[0] == "%":
            argument = self._temporary(f"sreg.{name.text[1:]}", 32, [])
        elif found or "." in name.text:  # A label's address, or part of a vector register.
            raise _UnsupportedError
        else:
            raise self._error(f"{name.text[:40]} is not declared")
        argument.displacement, argument.negated = name.offset, name.negated
        return argument

    def _variable(self, variable: syntax.Variable) -> Argument:
        if variable.space == "reg":
            if variable.size > 8 or variable.size != TYPE_BYTES[variable.type]:
                raise _UnsupportedError
            if variable not in self._registers:
                bits = 1 if variable.type == "pred" else 8 * variable.size
                self._registers[variable] = Register(bits)
            return code.in_register(self._registers[variable])
        if variable.space == "shared":
            shared = self._symbols.shared
            return Argument(Kind.SHARED, value=shared.setdefault(variable, len(shared)))
        if variable.space == "local":
            return self._temporary("frame.local", 64, [constant(self.locals.offset(variable), 1)])
        if self._in_call_area(variable):
            return self._temporary("frame.param", 64, [constant(self.calls.offset(variable), 1)])
        if variable.space == "param":
            return Argument(Kind.PARAMETER, value=self.kernel_parameters.offset(variable))
        if variable not in self._symbols.variables:
            raise _UnsupportedError
        return Argument(Kind.VARIABLE, value=self._symbols.variables[variable])

    def _label(self, name: str, statement: Statement) -> Label:
        found = statement.scope.find(name)
        if not isinstance(found, Label):
            raise self._error(f"{name[:40]} is not a label")
        return found

    def _error(self, problem: str) -> PtxError:
        return PtxError(f"The PTX of {self._function.name[:80]} is malformed: {problem}.")
