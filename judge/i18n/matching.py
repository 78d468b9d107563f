"""Translating a text whose placeholders were filled earlier, by recognising its fixed words."""

import re
import string
from collections.abc import Sequence

from judge.i18n.filling import fill
from judge.i18n.po import Compiled

_LONGEST = 2000  # characters; a longer text could take long to match


def lookup(english: str, catalogues: Sequence[Compiled]) -> str:
    """From the first catalogue that has it. Otherwise it stays English."""
    for catalogue in catalogues if english else ():
        if (found := catalogue.translations.gettext(english)) is not english:
            return found
    return english


def recognise(english: str, catalogues: Sequence[Compiled]) -> str:
    """The values are translated too, if they can be."""
    if (found := lookup(english, catalogues)) is not english or len(english) > _LONGEST:
        return found
    templates = (template for catalogue in catalogues for template in catalogue.templates)
    for template in sorted(templates, key=lambda each: -len(re.sub(r"\{\w+\}", "", each))):
        try:
            if match := re.fullmatch(_pattern(template), english):
                values = {name: recognise(v, catalogues) for name, v in match.groupdict().items()}
                return fill(lookup(template, catalogues), values)
        except (LookupError, ValueError, AttributeError, RecursionError, re.error):
            continue  # a malformed entry, which `judge translate` reports
    return english


def _pattern(template: str) -> str:
    pattern = ""
    for literal, name, _, _ in string.Formatter().parse(template):
        pattern += re.escape(literal)
        if name:
            pattern += f"(?P={name})" if f"(?P<{name}>" in pattern else f"(?P<{name}>.+?)"
    return pattern
