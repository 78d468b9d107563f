"""The judge's own texts in the reader's language. docs/translation.md says how to add one.

English loads no catalogue and no library.
"""

import functools
from pathlib import Path
from typing import TYPE_CHECKING

from judge.i18n.choice import CHINESE, ENGLISH, LANGUAGE, speaking

if TYPE_CHECKING:
    from gettext import NullTranslations

__all__ = ["CHINESE", "ENGLISH", "LANGUAGE", "N_", "_", "ngettext", "pgettext", "speaking"]


def _(text: str, /, **values: object) -> str:
    """If there are `values`, they fill the text's {placeholders}."""
    if (language := LANGUAGE.get()) != ENGLISH and text:
        text = catalogue("messages", language).gettext(text)
    return text.format(**values) if values else text


def ngettext(one: str, several: str, count: int, /, **values: object) -> str:
    """`count` also fills {count}."""
    if (language := LANGUAGE.get()) == ENGLISH:
        text = one if count == 1 else several
    else:
        text = catalogue("messages", language).ngettext(one, several, count)
    return text.format(**{"count": count, **values})


def pgettext(context: str, text: str, /, **values: object) -> str:
    """For an English text that has several meanings."""
    if (language := LANGUAGE.get()) != ENGLISH:
        text = catalogue("messages", language).pgettext(context, text)
    return text.format(**values) if values else text


def N_(text: str) -> str:
    """Marks a text in a table. `_` translates it later, when there is a reader."""
    return text


def catalogue_file(domain: str, language: str) -> Path:
    return Path(__file__).with_name(language) / f"{domain}.po"


@functools.cache
def catalogue(domain: str, language: str) -> "NullTranslations":
    from judge.i18n.po import compiled

    return compiled(catalogue_file(domain, language)).translations
