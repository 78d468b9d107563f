"""The messages in a reference.py or a harness.py, found without running it."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from judge.errors import UsageError
from judge.files.text import read_text


def code_messages(file: Path) -> Iterator[tuple[str, bool]]:
    """Each text, and whether it has placeholders. An f-string's values become {placeholders}.

    A string counts if it has several words, or if an f-string can take it as a value.
    """
    try:
        tree = ast.parse(read_text(file))
    except SyntaxError as error:
        raise UsageError(f"{file}:{error.lineno}: {error.msg}.") from None
    strings = list(_strings(tree))
    inserted = _inserted_words(tree, [each for each in strings if _is_phrase(_text(each))])
    for string in strings:
        text = _text(string)
        if _is_phrase(text) or (string in inserted and re.search("[a-z]{2}", text)):
            yield " ".join(text.split()), isinstance(string, ast.JoinedStr)


def _strings(node: ast.AST) -> Iterator[ast.Constant | ast.JoinedStr]:
    """Without docstrings, and without errors, which are for the problem's author."""
    if isinstance(node, ast.Raise | ast.Assert):
        return
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node
    elif isinstance(node, ast.JoinedStr):
        yield node
        for value in _fields(node):
            yield from _strings(value)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _strings(child)


def _fields(string: ast.expr) -> list[ast.expr]:
    parts = string.values if isinstance(string, ast.JoinedStr) else []
    return [part.value for part in parts if isinstance(part, ast.FormattedValue)]


def _text(string: ast.Constant | ast.JoinedStr) -> str:
    if isinstance(string, ast.Constant):
        return str(string.value)
    text, names = "", dict[str, str]()
    for part in string.values:
        if isinstance(part, ast.FormattedValue):
            if (source := ast.unparse(part)) not in names:
                name = _name(part.value)
                names[source] = f"{name}{len(names) + 1}" if name in names.values() else name
            text += f"{{{names[source]}}}"
        elif isinstance(part, ast.Constant):
            text += str(part.value).replace("{", "{{").replace("}", "}}")
    return text


def _name(value: ast.expr) -> str:
    match value:
        case ast.Name(id=name) | ast.Attribute(attr=name):
            return name
        case ast.Subscript(value=inner) | ast.Call(args=[inner, *_]):
            return _name(inner)
    return "value"


def _is_phrase(text: str) -> bool:
    literal = re.sub(r"\{\w+\}", "0", text)
    return " " in literal.strip() and "->" not in literal and bool(re.search("[a-z]{2}", literal))


def _inserted_words(tree: ast.AST, phrases: list[ast.Constant | ast.JoinedStr]) -> set[ast.expr]:
    """Such as "from" and "to" in `way = "from" if up else "to"`, where a phrase holds {way}."""
    values = [value for phrase in phrases for value in _fields(phrase)]
    names = {each.id for value in values for each in _choices(value) if isinstance(each, ast.Name)}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[target], value=value) | ast.For(target=target, iter=value):
                if names & {each.id for each in ast.walk(target) if isinstance(each, ast.Name)}:
                    values.append(value)
    return {each for value in values for each in _choices(value) if isinstance(each, ast.Constant)}


def _choices(value: ast.expr) -> list[ast.expr]:
    match value:
        case ast.IfExp(body=first, orelse=second):
            return _choices(first) + _choices(second)
        case ast.Tuple(elts=items) | ast.List(elts=items) | ast.Dict(values=items):
            return [each for item in items for each in _choices(item)]
        case ast.Subscript(value=inner):
            return _choices(inner)
    return [value]
