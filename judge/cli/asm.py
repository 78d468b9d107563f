"""judge asm."""

import sys

import click

from judge.cli import options
from judge.cli.naming import load_source, problem_and_file


@click.command()
@options.problem
@options.file
@click.option("--ptx", is_flag=True, help="Show the PTX, not the machine code (SASS).")
@options.device
@options.include
@options.as_json
def asm(
    problem: str | None,
    file: str | None,
    ptx: bool,
    as_json: bool,
    device: str,
    include: tuple[str, ...],
) -> None:
    """Show the machine code of a solution beside its source lines.

    PROBLEM is a name or a folder, by default this folder. FILE defaults to its solution.*.
    """
    from judge.profiling.assembly import assembly
    from judge.report.assembly_terminal import show_listing
    from judge.report.progress import progress_line

    posed, file = problem_and_file(problem, file)
    with progress_line() as progress:
        listing = assembly(posed, load_source(posed, file, include), device, progress, ptx=ptx)
    if as_json:
        click.echo(listing.to_json())
    else:
        show_listing(listing, sys.stdout)
    sys.exit(listing.verdict.exit_status if listing.verdict else 0)
