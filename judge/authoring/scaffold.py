"""Starting a problem from a template that already verifies."""

import re
import shutil
from pathlib import Path

from judge.authoring.seal import seal_starters
from judge.errors import JudgeError, UsageError
from judge.files.atomic import write_atomically
from judge.files.document import Field
from judge.files.text import read_text
from judge.problem.catalogue import DEFAULT_POINTS, FORMAT, Catalogue
from judge.problem.loading import load_problem

_TEMPLATE = Path(__file__).parent / "template"


def new_problem(slug: str, catalogue: Path | None) -> Path:
    """Its folder: in `catalogue`, which is made if need be, or else on its own right here."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", slug):
        raise UsageError(
            f"'{slug}' is not a slug: use small letters, digits and _, as in row_maximum."
        )
    folder = catalogue / "problems" / slug if catalogue else Path(slug)
    solutions = catalogue / "solutions" / slug if catalogue else folder / "solutions"
    for path in (folder, solutions):
        if path.exists() or path.is_symlink():
            raise UsageError(f"{path} already exists; choose another slug.")
    listing = _listing_with(slug, catalogue) if catalogue else ""
    try:
        folder.mkdir(parents=True)
        shutil.copytree(_TEMPLATE / "solutions", solutions, copy_function=shutil.copyfile)
        title = slug.replace("_", " ").capitalize()
        for file in filter(Path.is_file, _TEMPLATE.iterdir()):
            (folder / file.name).write_text(read_text(file).replace("TITLE", title), "utf-8")
        seal_starters(load_problem(folder))
        if catalogue:
            write_atomically((catalogue / "problems.yaml").resolve(), listing)
    except (OSError, JudgeError) as error:
        for path in (folder, solutions):
            shutil.rmtree(path, ignore_errors=True)
        if not isinstance(error, OSError):
            raise
        raise UsageError(f"Cannot make {folder}: {error.strerror}.") from None
    return folder


def _listing_with(slug: str, root: Path) -> str:
    """problems.yaml with one more entry, and with its comments and layout as they were."""
    path = root / "problems.yaml"
    entry = f"{slug}: {{difficulty: easy, points: {DEFAULT_POINTS}}}"
    if not path.exists():
        return f"format: {FORMAT}\n\nproblems:\n  {entry}\n"
    text = read_text(path)
    if slug in Catalogue.load(root).entries:
        return text
    top = Field.read(path).entries()
    problems = top["problems"].node
    if getattr(problems, "flow_style", False):
        top["problems"].fail("write one problem a line, not in braces, so that one can be added")
    lines = text.split("\n")
    end = problems.end_mark.line + (problems.end_mark.column > 0)
    while not lines[min(end, len(lines)) - 1].partition("#")[0].strip():
        end = min(end, len(lines)) - 1
    lines.insert(end, " " * problems.start_mark.column + entry)
    return "\n".join(lines).rstrip("\n") + "\n"
