"""Reading YAML so that the message for a mistake gives its file, line and key, and the fix."""

import difflib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import yaml

from judge.errors import UsageError
from judge.files.formula import Formula
from judge.files.text import read_text
from judge.i18n import _

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def nearest(word: str, known: Collection[str], cutoff: float = 0.6) -> str | None:
    """The known word that is spelt most like `word`, in any letter case."""
    folded = {name.lower(): name for name in known}
    near = difflib.get_close_matches(word.lower(), folded, n=1, cutoff=cutoff)
    return folded[near[0]] if near else None


def suggestion(word: str, known: Collection[str]) -> str:
    """The end of an error message about `word`: the nearest known word, or else all of them."""
    if (near := nearest(word, known)) is not None:
        return _("did you mean {name}?", name=near)
    return _("use one of {known}.", known=", ".join(known)) if known else "remove it."


@dataclass(frozen=True)
class Field:
    """One value of a document. Its reader decides its type, so `1e-5`, `N` and `no` are safe."""

    path: Path
    key: str
    node: yaml.Node

    @classmethod
    def read(cls, path: Path) -> "Field":
        text = read_text(path).replace("\u00a0", " ")
        try:
            node = yaml.compose(text, _LOADER)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            lines = text.split("\n")
            # The parser may place the end of the file on a line after the last.
            number = min(mark.line + 1, len(lines)) if mark else 1
            line = lines[number - 1] if mark else ""
            fix = "indent with spaces, not tabs" if "\t" in line else "check indents and quotes"
            if line.lstrip().startswith("```"):
                fix = "remove the ``` lines that were pasted with it"
            what = getattr(error, "problem", None) or "this is not YAML"
            raise UsageError(f"{path}:{number}: {what}; {fix}.") from None
        if node is None:
            raise UsageError(f"{path} is empty.")
        return cls(path, "", node)

    def fail(self, complaint: str) -> NoReturn:
        stop = "" if complaint.endswith((".", "?")) else "."
        raise UsageError(f"{self.place} {complaint}{stop}")

    @property
    def place(self) -> str:
        key = f" {self.key}:" if self.key else ""
        return f"{self.path}:{self.node.start_mark.line + 1}:{key}"

    @property
    def is_mapping(self) -> bool:
        return isinstance(self.node, yaml.MappingNode)

    @property
    def is_list(self) -> bool:
        return isinstance(self.node, yaml.SequenceNode)

    @property
    def is_blank(self) -> bool:
        return isinstance(self.node, yaml.ScalarNode) and self.node.tag.endswith(":null")

    def entries(self, allowed: Collection[str] | None = None) -> dict[str, "Field"]:
        """A mapping's entries in order. With `allowed`, any other key is an error."""
        if not self.is_mapping:
            self.fail("expected `key: value` entries")
        found: dict[str, Field] = {}
        for key_node, value in self.node.value:
            key = Field(self.path, self.key, key_node)
            name = key.text()
            if allowed is not None and name not in allowed:
                key.fail(f"unknown key '{name}'; {suggestion(name, allowed)}")
            if name in found:
                key.fail(f"'{name}' appears twice; keep one")
            found[name] = Field(self.path, f"{self.key}.{name}".lstrip("."), value)
        return found

    def record(
        self, required: Collection[str], optional: Collection[str] = ()
    ) -> dict[str, "Field"]:
        found = self.entries([*required, *optional])
        for name in required:
            if name not in found:
                self.fail(f"the key '{name}' is missing; add it")
        return found

    def versioned(
        self, newest: int, required: Collection[str], optional: Collection[str] = ()
    ) -> dict[str, "Field"]:
        """A document's top level. One with no `format` key is in format 1."""
        stated = self.entries().get("format")
        if stated and not 1 <= stated.integer() <= newest:
            stated.fail(f"this judge reads formats up to {newest}; upgrade it")
        return self.record(required, ["format", *optional])

    def items(self) -> list["Field"]:
        if not self.is_list:
            self.fail("expected a list, such as [a, b]")
        return [Field(self.path, f"{self.key}[{i}]", n) for i, n in enumerate(self.node.value)]

    def text(self) -> str:
        if not isinstance(self.node, yaml.ScalarNode):
            self.fail("expected one value; put text that holds ': ' or brackets in quotes")
        if not self.node.value.strip():
            self.fail("the value is missing")
        return str(self.node.value).strip()

    def choice(self, options: Collection[str]) -> str:
        if (text := self.text()) not in options:
            self.fail(f"'{text}' is not known; {suggestion(text, options)}")
        return text

    def flag(self) -> bool:
        text = self.text().lower()
        if text not in ("true", "yes", "on", "false", "no", "off"):
            self.fail(f"expected true or false, not '{self.text()}'")
        return text in ("true", "yes", "on")

    def expression(self, names: Collection[str]) -> Formula:
        try:
            return Formula(self.text(), names, self.place)
        except ValueError as error:
            self.fail(str(error))

    def number(self) -> float:
        value = self.expression(())({})
        if type(value) not in (int, float):
            self.fail(f"expected a number, not '{self.text()}'")
        number: float = value
        return number

    def integer(self) -> int:
        if (value := self.number()) % 1 != 0:
            self.fail(f"expected a whole number, not {self.text()}")
        return int(value)
