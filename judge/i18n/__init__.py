"""The judge's own texts in the reader's language. docs/translation.md says how to add one.

English loads no catalogue and no library.
"""

import functools
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from judge.i18n.choice import CHINESE, ENGLISH, LANGUAGE, speaking
from judge.i18n.filling import fill

if TYPE_CHECKING:
    from judge.i18n.po import Compiled

__all__ = [
    "CHINESE",
    "ENGLISH",
    "LANGUAGE",
    "N_",
    "_",
    "catalogue",
    "catalogue_file",
    "is_translating",
    "ngettext",
    "pgettext",
    "recorded",
    "reworded",
    "sentences",
    "speaking",
]


def _(text: str, /, **values: object) -> str:
    """If there are `values`, they fill the text's {placeholders}."""
    if is_translating() and text:
        text = catalogue("messages").translations.gettext(text)
    return _filled(text, values)


def ngettext(one: str, several: str, number: int, /, **values: object) -> str:
    """`number` also fills {count}."""
    if is_translating():
        text = catalogue("messages").translations.ngettext(one, several, number)
    else:
        text = one if number == 1 else several
    return _filled(text, {"count": number, **values})


def pgettext(context: str, text: str, /, **values: object) -> str:
    """For an English text that has several meanings."""
    if is_translating():
        text = catalogue("messages").translations.pgettext(context, text)
    return _filled(text, values)


def N_(text: str) -> str:
    """Marks a text in a table. `_` translates it later, when there is a reader."""
    return text


def recorded(text: str, /, **values: object) -> str:
    """Marks a text that is stored, and so is always English. `reworded` translates it later."""
    return text.format(**values)


def reworded(text: str) -> str:
    """What `recorded` gave, in the reader's language. Any other text stays as it is."""
    if not is_translating():
        return text
    from judge.i18n.matching import recognise

    return recognise(text, [catalogue("records")])


def sentences(*parts: str) -> str:
    """Joined by spaces, except after Chinese punctuation. Empty ones are left out."""
    kept = {f"part{at}": part for at, part in enumerate(parts) if part}
    return _filled(" ".join(f"{{{name}}}" for name in kept), kept)


def is_translating() -> bool:
    return LANGUAGE.get() != ENGLISH


def catalogue_file(domain: str, language: str) -> Path:
    return Path(__file__).with_name(language) / f"{domain}.po"


def catalogue(domain: str) -> "Compiled":
    """In the reader's language."""
    return _catalogue(domain, LANGUAGE.get())


@functools.cache
def _catalogue(domain: str, language: str) -> "Compiled":
    from judge.i18n.po import compiled

    return compiled(catalogue_file(domain, language))


def _filled(text: str, values: Mapping[str, object]) -> str:
    if not values:
        return text
    return fill(text, values) if is_translating() else text.format(**values)
