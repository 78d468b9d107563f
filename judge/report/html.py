"""The template environment for all HTML pages."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from judge.report.wording import printable


def page_templates(folder: Path) -> jinja2.Environment:
    """Templates escape markup and replace control characters in every value that they print."""
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_plain,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _plain(value: object) -> object:
    is_text = isinstance(value, str) and not isinstance(value, Markup)
    return printable(str(value)) if is_text else value
