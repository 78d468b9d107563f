"""Reading an instruction's operands and a variable's initial values."""

from collections.abc import Iterator

from judge.sim.ptx.syntax import Address, Group, Name, Operand, Scalar
from judge.sim.ptx.tokens import is_name, literal

_CLOSERS = {"{": "}", "(": ")", "[": "]"}


def balanced(tokens: list[str]) -> bool:
    expected: list[str] = []
    for token in tokens:
        if token in _CLOSERS:
            expected.append(_CLOSERS[token])
        elif token in ("}", ")", "]") and (not expected or expected.pop() != token):
            return False
    return not expected


def read_operands(tokens: list[str]) -> list[Operand] | None:
    """None if one has a form that the simulator lacks, such as a texture's sampler."""
    operands = []
    for part in (each for whole in _split(tokens, ",") for each in _texture_parts(whole)):
        if (operand := _operand(part)) is None:
            return None
        operands.append(operand)
    return operands


def read_initial(tokens: list[str]) -> list[Scalar] | None:
    """The values of an initialiser, flattened. `generic(x)` is the same address as `x`."""
    values: list[Scalar] = []
    for part in _split([token for token in tokens if token not in ("{", "}")], ","):
        if part[1:2] == ["("] and part[0].startswith("0x"):
            # One byte of a pointer in a packed struct. The first stands for all eight.
            if part[0].upper() != "0XFF":
                values.append(0)
                continue
            part = part[2:-1]
        if part[:2] == ["generic", "("]:
            part = part[2:3] + part[4:]
        if (value := _scalar(part)) is None:
            return None
        values.append(value)
    return values


def _split(tokens: list[str], separator: str) -> Iterator[list[str]]:
    depth = start = 0
    for index, token in enumerate(tokens):
        if token == separator and depth == 0:
            yield tokens[start:index]
            start = index + 1
        elif token in _CLOSERS:
            depth += 1
        elif token in ("}", ")", "]"):
            depth -= 1
    if tokens:
        yield tokens[start:]


def _texture_parts(tokens: list[str]) -> list[list[str]]:
    """`[texture, {x, y}]` counts as an address and a vector."""
    if tokens[:1] == ["["] and tokens[2:4] == [",", "{"]:
        return [[*tokens[:2], "]"], tokens[3:-1]]
    return [tokens]


def _operand(tokens: list[str]) -> Operand | None:
    if len(tokens) < 2:
        return _scalar(tokens)
    if tokens[0] == "[":
        base = _scalar(tokens[1:-1])
        return Address(base) if isinstance(base, Name | int) else None
    if tokens[0] in ("{", "("):
        return _group(_split(tokens[1:-1], ","))
    return _group(_split(tokens, "|")) if "|" in tokens else _scalar(tokens)


def _group(parts: Iterator[list[str]]) -> Group | None:
    items = [_scalar(part) for part in parts]
    return None if None in items else Group(tuple(item for item in items if item is not None))


def _scalar(tokens: list[str]) -> Scalar | None:
    match tokens:
        case ["WARP_SZ"]:
            return 32
        case [token]:
            return Name(token) if is_name(token) else literal(token)
        case ["-", token]:
            return literal(token, negative=True)
        case ["!", token] if is_name(token):
            return Name(token, negated=True)
        case [token, "+" | "-", *rest] if 0 < len(rest) < 3:
            base = _scalar([token])
            offset = literal(rest[-1], negative=tokens.count("-") == 1)
            if isinstance(offset, int) and rest[:-1] in ([], ["-"]):
                if isinstance(base, Name):
                    return Name(token, offset)
                if isinstance(base, int):
                    return base + offset
    return None
