"""judge translate."""

import sys

import click

from judge.i18n import CHINESE


@click.command()
@click.argument("problems", nargs=-1)
@click.option("--check", is_flag=True, help="Only list what is left to do, and write no file.")
def translate(problems: tuple[str, ...], check: bool) -> None:
    """Create or update the PO files that translate problems into Simplified Chinese.

    It lists each translation that is missing, outdated or malformed, and exits with status 1 if
    there is one. With no PROBLEMS, it takes the nearest catalogue and its tracks.
    """
    from pathlib import Path

    from judge.problem.catalogue import Catalogue, catalogues, find_problems
    from judge.translation.problem_sheets import problem_sheets, shared_texts, tracks_sheet

    shared = shared_texts(CHINESE)
    sheets = [
        s for found in find_problems(problems) for s in problem_sheets(found, CHINESE, shared)
    ]
    roots = [Path(name) for name in problems if Path(name, "problems.yaml").is_file()]
    for catalogue in map(Catalogue.load, roots) if problems else catalogues()[:1]:
        sheets.append(tracks_sheet(catalogue, CHINESE))
    for sheet in () if check else sheets:
        sheet.save(sheet.updated(CHINESE))
    faults = [fault for sheet in sheets for fault in sheet.faults()]
    click.echo("\n".join(faults) or "Every text is translated.")
    sys.exit(1 if faults else 0)
