"""What every HTML page is rendered with."""

from pathlib import Path

import jinja2
from markupsafe import Markup

from judge.report.wording import printable


def page_templates(folder: Path) -> jinja2.Environment:
    """Whatever a template prints stays text: markup is escaped, and control characters replaced."""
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
