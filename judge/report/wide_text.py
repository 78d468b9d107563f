"""Chinese in a terminal: a character takes two columns, and a line may break between two."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.cells import cell_len

from judge.i18n.filling import HAN

if TYPE_CHECKING:
    from rich.text import Text

BREAK = "\x1f"  # rich breaks lines only at white space. This is white space with no width
_OPENING, _CLOSING = "（“", "，。、：；？！）”"
_BREAKS = re.compile(
    rf"(?<=[{HAN}])(?=[{HAN}{_OPENING}])|(?<=[{_CLOSING}])(?=[^\s*_{_CLOSING}])"
    rf"|(?<=\w)(?=[{_OPENING}])"
)


def with_breaks(text: str) -> str:
    return _BREAKS.sub(BREAK, text)


def wrapped(text: "Text", width: int) -> "Iterator[Text]":
    from rich.console import Console  # judge list needs only `left`, and starts sooner
    from rich.text import Text

    pieces = text.divide(found.start() for found in _BREAKS.finditer(text.plain))
    for line in Text(BREAK).join(pieces).wrap(Console(), width):
        line.rstrip()
        yield Text().join(line.split(BREAK))


def wrapped_lines(text: str, width: int) -> list[str]:
    from rich.text import Text

    return [line.plain for line in wrapped(Text(text), width)]


def left(text: str, width: int) -> str:
    """As str.ljust, but in columns."""
    return text + " " * (width - cell_len(text))


def right(text: str, width: int) -> str:
    return " " * (width - cell_len(text)) + text
