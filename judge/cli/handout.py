"""judge handout."""

from pathlib import Path

import click

assignment = click.argument("assignment", type=click.Path(path_type=Path))
new_folder = click.option(
    "--out", required=True, type=click.Path(path_type=Path), metavar="DIR", help="A new folder."
)
language = click.option(
    "--lang",
    "language",
    type=click.Choice(["cuda", "musa", "pycuda", "triton"]),
    help="The language of the files that students start from.",
)


@click.command()
@assignment
@new_folder
@language
def handout(assignment: Path, out: Path, language: str | None) -> None:
    """Write an assignment's problems for students, with its rules and without answers."""
    from judge.classroom.assignment import Assignment
    from judge.classroom.handout.folder import write_handout
    from judge.report.progress import progress_line

    if assignment.is_dir():
        raise click.UsageError(
            f"{assignment} is a folder. Name an assignment file, which can be as short as "
            f"`problems: [{assignment}]`."
        )
    with progress_line() as progress:
        write_handout(Assignment.load(assignment), out, language, progress)
    click.echo(f"Wrote {out}. Give students this folder; its README.md tells them what to do.")
