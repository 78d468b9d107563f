"""judge submit --to: handing in to a course server."""

import json
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from judge.cli.naming import load_source, problem_and_file
from judge.course.client import (
    TOKEN_VARIABLE,
    Address,
    BadTokenError,
    Client,
    store_token,
    stored_token,
)
from judge.errors import UsageError
from judge.i18n import _
from judge.report.progress import status_line
from judge.report.terminal import show_result
from judge.report.wording import printable
from judge.result import Result
from judge.toolchain.source import Source


def submit_to(
    url: str, problem: str | None, file: str | None, include: tuple[str, ...], as_json: bool
) -> Result:
    address = Address.parse(url)
    client, state = _hand_in(address, *_slug_and_source(problem, file, include))
    at = f"{datetime.fromisoformat(state['submitted']):%Y-%m-%d %H:%M:%S %Z}"
    click.echo(
        printable(
            _(
                "Handed in to {assignment} at {at}: {page}",
                assignment=state["assignment"],
                at=at,
                page=state["page"],
            )
        ),
        err=True,
    )
    with status_line() as tell:
        state = client.wait(state, lambda words: tell(printable(words)))
    if state["result"] is None:
        raise UsageError(_("The submission was withdrawn before it was judged."))
    result = Result.from_dict(state["result"])
    if as_json:
        click.echo(json.dumps(state["result"]))
    else:
        show_result(result, sys.stdout, with_seed=False)
    return result


def _slug_and_source(
    problem: str | None, file: str | None, include: tuple[str, ...]
) -> tuple[str, Source]:
    """A course's own problem need not be on this machine."""
    if problem and file and not os.path.isdir(problem):
        return problem, Source.load(Path(file), [Path(folder) for folder in include])
    found, path = problem_and_file(problem, file)
    return found.slug, load_source(found, path, include)


def _hand_in(address: Address, slug: str, source: Source) -> tuple[Client, dict[str, Any]]:
    if token := stored_token(address.site):
        try:
            return (client := Client(address, token)), client.hand_in(slug, source)
        except BadTokenError as error:
            if os.environ.get(TOKEN_VARIABLE) or not sys.stdin.isatty():
                raise
            click.echo(str(error), err=True)
    where = f"{address.site}/account/"
    if not sys.stdin.isatty():
        raise UsageError(
            _(
                "Make a token at {where} and put it in {token_variable}.",
                where=where,
                token_variable=TOKEN_VARIABLE,
            )
        )
    typed = click.prompt(_("Paste your token from {where}", where=where), hide_input=True, err=True)
    state = (client := Client(address, typed.strip())).hand_in(slug, source)
    store_token(address.site, client.token)
    return client, state
