"""Arguments, options and habits of printing that several commands share."""

import contextlib
import os
import shlex
from typing import Any

import click

from judge.errors import UsageError
from judge.i18n import ENGLISH, is_translating, speaking

DEVICES = click.Choice(["auto", "sim", "cuda", "pycuda", "musa"])


def _in_english(context: click.Context, parameter: click.Parameter, as_json: bool) -> bool:
    """JSON is the same in every language."""
    if as_json:
        context.with_resource(speaking(ENGLISH))
    return as_json


device = click.option(
    "--device",
    type=DEVICES,
    default="auto",
    help="Where to run. auto is a GPU if there is one, else the simulator.",
)
musa_card = click.option(
    "--musa-card",
    type=click.Choice(["s80", "s4000", "s5000"], case_sensitive=False),
    help="Run on the simulator, reporting this MUSA GPU's properties.",
)
seed = click.option("--seed", type=click.IntRange(min=0), help="Repeat an earlier run's cases.")
as_json = click.option(
    "--json", "as_json", is_flag=True, callback=_in_english, help="Print one JSON object instead."
)
include = click.option(
    "-I", "--include", multiple=True, metavar="FOLDER", help="Look for headers here too."
)
allow = click.option(
    "--allow",
    multiple=True,
    metavar="LIBRARY",
    help="Allow a library that does the work for you, such as thrust or cub.",
)


def complete_slug(context: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    from judge.problem.catalogue import catalogues

    with contextlib.suppress(UsageError):
        return sorted({slug for c in catalogues() for slug in c.entries if slug.startswith(start)})
    return []


problem = click.argument("problem", required=False, shell_complete=complete_slug)
# Checks nothing, but lets a shell complete the names of files.
COMPLETES_FILES = click.Path(readable=False)
file = click.argument("file", required=False, type=COMPLETES_FILES)


def quoted(word: object) -> str:
    """For a command that the user may paste into a shell."""
    return shlex.quote(str(word))


def styled(text: str, **style: Any) -> str:
    """click.echo drops styles when piped; this drops them under NO_COLOR too."""
    return text if os.environ.get("NO_COLOR") else click.style(text, **style)


def hanging(text: str) -> str:
    """Wrapped, with every line but the first indented."""
    if not is_translating():
        return click.wrap_text(text, subsequent_indent="  ")
    from judge.report.wide_text import wrapped_lines

    return "\n  ".join(wrapped_lines(text, 76))
