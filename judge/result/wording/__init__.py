"""The words of every finding. They are templates in `en/*.toml`, and this module fills them in.

A finding's entry is `[kind.variant]`, with a `message` and an optional `advice`. A phrase is a
part that other entries use as a parameter: an entry like that, or just `name = "text"` in a table.

Templates are Python format strings, with these formats added:

    {count:element|elements}   the first word if count is 1, else the second
    {names:and}                a, b and c
    {sizes:sizes}              M = 3, N = 4
    {shape:shape}              3 x 4
    {size:bytes}               512 bytes, or 64 MiB
    {ratio:ratio}              0.506, or 1,200
    {text:sentence}            the text with a full stop at its end
    {text:spaced}              a space and the text, or nothing if it is None
    {phrase:advice}            the advice of a phrase, in place of its message

Other languages have these templates in `judge/i18n`. This folder is not part of the digest
of the judge's code, so new words cause no regrading.
"""

import decimal
import functools
import string
import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from judge.errors import JudgeError
from judge.i18n import ENGLISH, _, catalogue, is_translating, pgettext, speaking
from judge.i18n.filling import SpacingFormatter

Phrase = dict[str, Any]  # its key under "phrase", and its parameters
_IDENTIFIERS = ("action", "space", "limit")  # parameters that are words of report/names.py
_UPWARD = decimal.Context(prec=3, rounding=decimal.ROUND_CEILING)


class WordingError(JudgeError):
    """There is no such entry, or the parameters do not fit its template."""


def phrase(key: str, /, **parameters: Any) -> Phrase:
    return {"phrase": key, **parameters}


def word(key: str, parameters: Mapping[str, Any]) -> tuple[str, str | None]:
    """The message and the advice, in English."""
    with speaking(ENGLISH):
        return word_for_reader(key, parameters)


def word_for_reader(key: str, parameters: Mapping[str, Any]) -> tuple[str, str | None]:
    try:
        entry = entries()[key]
        message, advice = (
            _filled(key, entry.get(part, ""), parameters).strip() for part in ("message", "advice")
        )
    except (LookupError, ValueError, TypeError, AttributeError) as error:
        raise WordingError(f"Cannot word the finding {key}: {error!r}") from error
    return message, advice or None


def _filled(key: str, template: str, parameters: Mapping[str, Any]) -> str:
    if not is_translating():
        return _FORMATTER.vformat(template, (), parameters)
    template = catalogue("findings").translations.pgettext(key, template)
    words = {
        name: parameters[name] for name in _IDENTIFIERS if isinstance(parameters.get(name), str)
    }
    named = {name: pgettext("name", word) for name, word in words.items()}
    return _SPACING.fill(template, {**parameters, **named})


@functools.cache
def entries() -> dict[str, dict[str, str]]:
    return {
        f"{table}.{name}": {"message": entry} if isinstance(entry, str) else entry
        for file in sorted(Path(__file__).with_name("en").glob("*.toml"))
        for table, named in tomllib.loads(file.read_text(encoding="utf-8")).items()
        for name, entry in named.items()
    }


def sentence(text: str) -> str:
    return text if text.endswith(tuple(".?!。？！")) else _("{text}.", text=text)


def ratio_words(ratio: float) -> str:
    """Rounded up, so that a ratio which just misses a threshold never reads as equal to it."""
    rounded = float(_UPWARD.create_decimal(f"{ratio:.12g}"))
    return f"{rounded:g}" if ratio < 999 else f"{ratio:,.0f}"


def joined(names: Sequence[str]) -> str:
    *others, last = names
    return _("{others} and {last}", others=listed(others), last=last) if others else last


def listed(names: Iterable[str]) -> str:
    return pgettext("between the items of a list", ", ").join(names)


def _bytes(size: int) -> str:
    return f"{size >> 20:,} MiB" if size >= 16 << 20 else _("{size:,} bytes", size=size)


_FORMATS: dict[str, Callable[[Any], str]] = {
    "and": joined,
    "sizes": lambda sizes: ", ".join(f"{name} = {value:,}" for name, value in sizes.items()),
    "shape": lambda shape: " x ".join(f"{side:,}" for side in shape),
    "bytes": _bytes,
    "ratio": ratio_words,
    "sentence": sentence,
    "spaced": " {}".format,
}


def _written(value: Any, format_spec: str) -> str:
    if value is None:
        return ""
    if isinstance(value, Mapping) and isinstance(value.get("phrase"), str):
        message, advice = word_for_reader(value["phrase"], value)
        if format_spec == "advice":
            return advice or ""
        value = message
    elif isinstance(value, list | tuple) and format_spec in ("", "and"):
        value = [_written(item, "") for item in value]
        return joined(value) if format_spec else ", ".join(value)
    if "|" in format_spec:
        one, several = format_spec.split("|")
        return one if value == 1 else several
    return _FORMATS[format_spec](value) if format_spec in _FORMATS else format(value, format_spec)


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        return _written(value, format_spec)


class _Spacing(SpacingFormatter):
    def write(self, value: Any, format_spec: str) -> str:
        return _written(value, format_spec)


_FORMATTER, _SPACING = _Formatter(), _Spacing()
