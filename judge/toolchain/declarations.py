"""What a C++ text declares and defines outside function bodies, read without compiling it.

This is only precise enough to tell which other files an answer needs.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set
from typing import NamedTuple

from judge.toolchain.port import code_only

_DIRECTIVE = re.compile(r"^[ \t]*#(?:.*\\\n)*.*", re.M)
_ATTRIBUTE = re.compile(
    r"\b(?:__launch_bounds__|__attribute__|__align__|__cluster_dims__|__maxnreg__|alignas|decltype)"
    r"\s*\((?:[^()]|\([^()]*\))*\)|\[\[[^\]]{0,200}\]\]|\b(?:public|private|protected)\s*:"
)
_TEMPLATE = re.compile(r"\btemplate\s*<(?:[^<>]|<[^<>]*>)*>")
_SCOPE = re.compile(r"\b(?:namespace|struct|class)\b[^(=]*$|\bextern\s*$")
_FUNCTION = re.compile(r"\b(\w+)\s*(?:<[^<>()]*>\s*)?\(((?:[^()]|\([^()]*\))*)\)")
_VARIABLE = re.compile(r"\b([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*(?:,|$)")
_NOT_AN_ENTITY = re.compile(r"\s*(?:typedef|using|static_assert|enum|(?:struct|class)\s+\w+\s*$)")
_QUALIFIER = re.compile(r"\b(?:const|__restrict__|__restrict)\b|=.*", re.S)
_PARAMETER_NAME = re.compile(r"(?<=[\s*&])\w+\s*$")


class Entity(NamedTuple):
    name: str
    parameters: tuple[str, ...] | None  # their types, roughly. None for a variable

    def is_among(self, defined: Set["Entity"], declared: Set["Entity"]) -> bool:
        """Whether one of `defined` is this entity.

        Types can be spelt in many ways. So a definition with as many parameters counts, unless it
        belongs to another of the `declared` overloads.
        """
        shape = (self.name, len(self.parameters or ()))
        loose = ((other.name, len(other.parameters or ())) for other in defined - declared)
        return self in defined or shape in loose


class Declarations:
    """Of one file, together with the headers that it includes."""

    def __init__(self, texts: Iterable[str]) -> None:
        code = "\n".join(map(code_only, texts))
        self.defined: set[Entity] = set()
        self.exported: set[Entity] = set()  # those that other files can use
        declared: list[Entity] = []
        for statement, has_body in _statements(_ATTRIBUTE.sub(" ", _DIRECTIVE.sub("", code))):
            words = set(re.findall(r"\w+", statement.partition("(")[0]))
            for entity in _entities(statement):
                is_variable = entity.parameters is None
                if (
                    has_body
                    or "=" in statement.rpartition(")")[2]
                    or (is_variable and "extern" not in words)
                ):
                    self.defined.add(entity)
                    if not words & {"static", "inline", "__forceinline__", "constexpr"}:
                        self.exported.add(entity)
                elif not (is_variable and "__shared__" in words):
                    declared.append(entity)
        uses = Counter(re.findall(r"\w+", code)) - Counter(entity.name for entity in declared)
        self.declared = set(declared)
        self.lacking = {
            entity
            for entity in declared
            if uses[entity.name] and not entity.is_among(self.defined, self.declared)
        }

    def defines(self, function: str) -> bool:
        return any(name == function and types is not None for name, types in self.defined)


def _statements(code: str) -> Iterator[tuple[str, bool]]:
    """Each one's text up to its `;` or `{`, and whether that was a `{`."""
    depth = 0  # within a body
    for text, end in re.findall(r"([^;{}]*)([;{}])", code + ";"):
        if depth:
            depth += (end == "{") - (end == "}")
            continue
        text = _TEMPLATE.sub(" ", text[-2000:])
        if end == "{" and _SCOPE.search(text):
            continue
        depth = int(end == "{")
        if not _NOT_AN_ENTITY.match(text):
            yield text, end == "{"


def _entities(statement: str) -> list[Entity]:
    before_value = statement.partition("=")[0]
    if "(" not in before_value:
        return [Entity(name, None) for name in _VARIABLE.findall(before_value.strip())]
    if not (function := _FUNCTION.search(statement)):
        return []
    types = (_QUALIFIER.sub("", piece).strip() for piece in function[2].split(","))
    squeezed = ("".join(_PARAMETER_NAME.sub("", piece).split()) for piece in types)
    return [Entity(function[1], tuple(piece for piece in squeezed if piece not in ("", "void")))]
