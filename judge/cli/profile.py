"""judge profile."""

import dataclasses
import sys
from pathlib import Path

import click

from judge.cli import options
from judge.cli.naming import load_source, problem_and_file
from judge.errors import UsageError
from judge.i18n import _


@click.command()
@options.problem
@options.file
@options.device
@options.include
@options.as_json
@click.option("--html", metavar="PAGE", help="Also write one self-contained page.")
@click.option("--against", metavar="FILE", help="An earlier version, to show what changed since.")
def profile(
    problem: str | None,
    file: str | None,
    as_json: bool,
    html: str | None,
    against: str | None,
    device: str,
    include: tuple[str, ...],
) -> None:
    """Show where a solution's time goes, kernel by kernel and line by line.

    PROBLEM is a name or a folder, by default this folder. FILE defaults to its solution.*.
    """
    from judge.profiling import profiler
    from judge.report.progress import progress_line

    # `--html solution.cu` is an easy mistake, and would overwrite the solution.
    if html is not None and Path(html).suffix.lower() not in (".html", ".htm"):
        raise UsageError(
            _("--html takes the page to write, such as profile.html, not '{html}'.", html=html)
        )
    posed, file = problem_and_file(problem, file)
    source = load_source(posed, file, include)
    earlier = load_source(posed, against, include) if against is not None else None
    with progress_line() as progress:
        found = profiler.profile(posed, source, device, progress)
        if earlier and not found.verdict:
            before = profiler.profile(posed, earlier, device, progress)
            found = before if before.verdict else dataclasses.replace(found, against=before)
    if html and not found.verdict:
        from judge.report.profile_page import profile_page

        try:
            Path(html).write_text(profile_page(found), encoding="utf-8", errors="replace")
        except OSError as error:
            raise UsageError(
                _("Cannot write {html}: {strerror}.", html=html, strerror=error.strerror)
            ) from None
    if as_json:
        click.echo(found.to_json())
    else:
        from judge.report.profile_terminal import show_profile

        show_profile(found, sys.stdout)
    sys.exit(found.verdict.exit_status if found.verdict else 0)
