"""The template environment for all HTML pages."""

from collections.abc import Callable
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from judge import i18n
from judge.report.names import device_name, name_of
from judge.report.wording import printable
from judge.translation.findings import translated


def page_templates(folder: Path) -> jinja2.Environment:
    """Templates escape markup and replace control characters in every value that they print."""
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_plain,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        _=_as_markup(i18n._),
        ngettext=_as_markup(i18n.ngettext),
        pgettext=_as_markup(i18n.pgettext),
        sentences=_joined,
        page_language=lambda: i18n.LANGUAGE.get().replace("_", "-"),
        name_of=name_of,
        device_name=device_name,
        translated=translated,
    )
    return environment


def _as_markup(translate: Callable[..., str]) -> Callable[..., Markup]:
    """A marked text is ours, and may hold tags. The values that fill it are escaped."""

    def marked(*texts: object, **values: object) -> Markup:
        return Markup(translate(*texts, **{name: _escaped(v) for name, v in values.items()}))

    return marked


def _joined(*parts: object) -> Markup:
    return Markup(i18n.sentences(*(str(_escaped(part)) for part in parts if part)))


def _escaped(value: object) -> object:
    return value if isinstance(value, int | float) else str(escape(_plain(value)))


def _plain(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value
