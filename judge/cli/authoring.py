"""judge new and judge seal."""

import shlex
from pathlib import Path

import click

from judge.errors import UsageError


@click.command()
@click.argument("slug")
@click.option(
    "--catalogue",
    type=click.Path(file_okay=False, path_type=Path),
    help="Add it to the catalogue in this folder, which is created if needed.",
)
def new(slug: str, catalogue: Path | None) -> None:
    """Create a problem of your own, from a template that already passes judge verify.

    Inside a catalogue, it is added to that catalogue. Anywhere else, it is a single folder.
    """
    from judge.authoring.scaffold import new_problem
    from judge.problem.catalogue import STATE_FOLDER, built_in_root, surrounding_root

    root = catalogue or surrounding_root()
    if root and (root / STATE_FOLDER).is_dir():  # judge init would overwrite its problems.yaml
        raise UsageError(f"{root} is a learner's workspace; write problems in another folder.")
    if root and not catalogue and root.resolve() == built_in_root().resolve():
        raise UsageError(
            "This is the built-in catalogue, whose answers every learner can see. Write your own "
            "problems in another folder, or pass --catalogue . to add a public one."
        )
    folder = new_problem(slug, root)
    if folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    click.echo(f"Made {folder}. Edit problem.yaml, reference.py, spec.md and the .cu files, then:")
    for command in ("seal", "verify"):
        click.echo(f"  judge {command} {shlex.quote(str(folder))}")


@click.command()
@click.argument("problem")
def seal(problem: str) -> None:
    """Update a problem's starter.mu, its checksums and the ratios in its statement."""
    from judge.authoring.seal import seal_starters, seal_statement
    from judge.problem.catalogue import STATE_FOLDER, find_problem

    found = find_problem(problem)
    folder = found.folder.resolve()
    if (folder.parent.parent / STATE_FOLDER).is_dir():
        raise UsageError(
            f"{folder} is in a learner's workspace, where starters may hold their work."
        )
    if not folder.is_relative_to(Path.cwd()) and folder != Path(problem).resolve():
        raise UsageError(f"{problem} is in {folder}; to change that copy, give its path.")
    try:
        seal_starters(found)
    except OSError as error:
        raise UsageError(f"Cannot write {error.filename}: {error.strerror}.") from None
    musa = "" if found.architecture else "starter.mu and "
    click.echo(f"Wrote {musa}starters.sha256 in {found.folder}.")
    if seal_statement(found):
        click.echo("Copied the tiers' ratios into spec.md.")
