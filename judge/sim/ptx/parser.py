"""From PTX text to a Module."""

import math
import os
import re

from judge.sim.ptx.operands import balanced, read_initial, read_operands
from judge.sim.ptx.syntax import Function, Label, Loc, Module, Name, Scope, Statement, Variable
from judge.sim.ptx.tokens import Tokens, is_name

TYPE_BYTES = {
    **{f"{kind}{bits}": bits // 8 for kind in "bus" for bits in (8, 16, 32, 64)},
    "f16": 2,
    "bf16": 2,
    "f16x2": 4,
    "bf16x2": 4,
    "f32": 4,
    "f64": 8,
    "b128": 16,
    "pred": 1,
    "texref": 8,
    "surfref": 8,
    "samplerref": 8,
}
_SPACES = {"reg", "param", "local", "shared", "global", "const"}
_LINKAGES = {".visible", ".extern", ".weak", ".common"}
_LARGEST_VARIABLE = 2**32 - 1
_DEEPEST_SCOPE = 200
_POSITION = r"\s+([0-9]{1,9})\s+([0-9]{1,9})\s+([0-9]{1,9})"
_LOC = re.compile(rf"\.loc{_POSITION}(?:.*\binlined_at{_POSITION})?")
_FILE = re.compile(r'\.file\s+([0-9]{1,9})\s+"((?:[^"\\]|\\.)*)"')
_USED_BYTES = re.compile(r'"used_bytes_mask (0x[0-9a-fA-F]{1,8}|[1-9][0-9]{0,9})"')
_ESCAPE = re.compile(rb"\\([0-3][0-7]{2}|.)")


def parse(text: str) -> Module:
    return _Parser(text).module()


class _Parser:
    def __init__(self, text: str) -> None:
        self.tokens = Tokens(text)
        self.result = Module()
        self.used_bytes = 0  # From a pragma, for the next instruction.

    def module(self) -> Module:
        tokens = self.tokens
        if not tokens.peek().startswith(".version"):
            raise tokens.error("it does not start with .version")
        while token := tokens.peek():
            if token.startswith(".file"):
                self._file(tokens.take())
            elif token.startswith((".version", ".target", ".address_size")):
                tokens.take()
            elif token in (".pragma", ".alias"):
                tokens.rest_of_statement()
            else:
                external = token in _LINKAGES and tokens.take() == ".extern"
                if tokens.peek() in (".entry", ".func"):
                    self._function()
                else:
                    self._declaration(self.result.scope, external)
        return self.result

    def _file(self, directive: str) -> None:
        if not (match := _FILE.match(directive)):
            raise self.tokens.error("a .file directive needs a number and a path")
        path = _ESCAPE.sub(
            lambda escape: bytes([int(escape[1], 8)]) if len(escape[1]) == 3 else escape[1],
            match[2].encode(errors="replace"),
        )
        self.result.files[int(match[1])] = os.fsdecode(path)

    def _function(self) -> None:
        tokens = self.tokens
        scope = Scope(self.result.scope)
        is_kernel = tokens.take() == ".entry"
        returns = self._parameters(scope)
        function = Function(tokens.name(), is_kernel, returns, self._parameters(scope))
        while tokens.peek().startswith("."):
            if (directive := tokens.take()) == ".pragma":
                tokens.rest_of_statement()
                continue
            counts = [tokens.count()] if tokens.peek().isdigit() else []
            while len(counts) < 3 and tokens.accept(","):
                counts.append(tokens.count())
            if directive in (".maxntid", ".reqntid"):
                function.max_threads = min(math.prod(counts), 1024)
        if tokens.accept(";"):
            self.result.functions.setdefault(function.name, function)
        else:
            function.body = self._body(scope)
            self.result.functions[function.name] = function

    def _parameters(self, scope: Scope) -> list[Variable]:
        parameters: list[Variable] = []
        if self.tokens.accept("("):
            while not self.tokens.accept(")"):
                if parameters:
                    self.tokens.expect(",")
                parameters.append(self._declarator(self._specifiers(), scope))
        return parameters

    def _body(self, outer: Scope) -> list[Statement | Label | Loc]:
        tokens = self.tokens
        tokens.expect("{")
        body: list[Statement | Label | Loc] = []
        scopes = [Scope(outer)]
        while scopes:
            token = tokens.peek()
            if tokens.accept("{"):
                scopes.append(Scope(scopes[-1]))
                if len(scopes) > _DEEPEST_SCOPE:
                    raise tokens.error("braces nest too deeply")
            elif tokens.accept("}"):
                scopes.pop()
            elif not token.startswith("."):
                body.append(self._statement(scopes[-1]))
            elif match := _LOC.match(token):
                tokens.take()
                a, b, c, *rest = (int(number) for number in match.groups() if number)
                body.append(Loc((a, b, c), (rest[0], rest[1], rest[2]) if rest else None))
            elif token == ".pragma":
                if match := _USED_BYTES.search("".join(tokens.rest_of_statement())):
                    self.used_bytes = int(match[1], 0)
            else:
                self._declaration(scopes[-1], external=False)
        return body

    def _statement(self, scope: Scope) -> Statement | Label:
        tokens = self.tokens
        guard = None
        if tokens.accept("@"):
            negated = tokens.accept("!")
            guard = Name(tokens.name(), negated=negated)
        opcode = tokens.name()
        if not guard and tokens.accept(":"):
            return self._label(opcode, scope)
        while tokens.peek().startswith("."):
            opcode += tokens.take()
        rest = tokens.rest_of_statement()
        operands = read_operands(rest)
        if operands is None and not balanced(rest):
            raise tokens.error(f"the brackets of {opcode[:40]} do not match")
        used_bytes, self.used_bytes = self.used_bytes, 0
        return Statement(opcode, guard, operands, scope, used_bytes)

    def _label(self, name: str, scope: Scope) -> Label:
        if name in scope.names:
            raise self.tokens.error(f"{name[:40]} is declared twice")
        label = scope.names[name] = Label(name)
        if self.tokens.peek() in (".callprototype", ".calltargets"):
            self.tokens.rest_of_statement()
        elif self.tokens.accept(".branchtargets"):
            label.targets = tuple(filter(is_name, self.tokens.rest_of_statement()))
        return label

    def _declaration(self, scope: Scope, external: bool) -> None:
        tokens = self.tokens
        model = self._specifiers()
        model.external = external
        variables = [self._declarator(model, scope)]
        while tokens.accept(","):
            variables.append(self._declarator(model, scope))
        if tokens.accept("="):
            last, initial = variables[-1], read_initial(tokens.rest_of_statement())
            if initial is None:
                raise tokens.error(f"the initial value of {last.name[:40]} cannot be read")
            last.initial = initial
            last.size = max(last.size, len(initial) * TYPE_BYTES[last.type])
        else:
            tokens.expect(";")
        if model.space in ("global", "const"):
            self.result.variables += variables

    def _specifiers(self) -> Variable:
        """Reads `.shared .align 4 .b8` into a nameless variable."""
        tokens = self.tokens
        model = Variable("", space="", type="", size=1, alignment=0)
        pointee = False  # After .ptr, the space and alignment are those of what it points to.
        while tokens.peek().startswith("."):
            for word in tokens.take().split(".")[1:]:
                if word == "align":
                    alignment = tokens.count()
                    model.alignment = model.alignment if pointee else alignment
                elif word == "attribute":
                    tokens.expect("(")
                    model.managed = tokens.take() == ".managed"
                    tokens.expect(")")
                elif word in TYPE_BYTES:
                    model.type = word
                elif word in ("v2", "v4"):
                    model.size = int(word[1])
                elif word in _SPACES:
                    model.space = model.space or word
                elif word == "ptr":
                    pointee = True
                else:
                    raise tokens.error(f"the directive .{word[:40]} is unknown")
        if not model.space or not model.type:
            raise tokens.error("expected a declaration with a state space and a type")
        model.size *= TYPE_BYTES[model.type]
        model.alignment = model.alignment or model.size
        if model.alignment.bit_count() != 1 or model.alignment > 2**16:
            raise tokens.error(f"{model.alignment} is not a valid alignment")
        return model

    def _declarator(self, model: Variable, scope: Scope) -> Variable:
        tokens = self.tokens
        variable = Variable(
            tokens.name(),
            model.space,
            model.type,
            model.size,
            model.alignment,
            model.external,
            model.managed,
        )
        if tokens.accept("<"):
            scope.families[variable.name] = (variable, tokens.count())
            tokens.expect(">")
            return variable
        while tokens.accept("["):
            variable.size *= 0 if tokens.peek() == "]" else tokens.count()
            tokens.expect("]")
            if variable.size > _LARGEST_VARIABLE:
                raise tokens.error(f"{variable.name[:40]} is larger than 4 GiB")
        scope.names[variable.name] = variable
        return variable
