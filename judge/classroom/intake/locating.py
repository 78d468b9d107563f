"""Which of a student's files answers which problem. It never guesses between two."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from pathlib import Path, PurePath, PurePosixPath

from judge.classroom.assignment import Assignment, Task
from judge.errors import UsageError
from judge.files.suffixes import LANGUAGES
from judge.files.text import read_text
from judge.problem.catalogue import built_in_root
from judge.problem.solution_files import is_untouched_starter, starters
from judge.toolchain.source import Source

_SKIPPED_FOLDERS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
_COPY_MARK = re.compile(r"(-\d+| ?\(\d+\))$")  # what Canvas and browsers add to a second upload
_DEEPEST = 32  # folders
_GENERIC = ("solution", "starter")


@dataclass(frozen=True)
class Located:
    """`source` is set exactly when the status is `found`. Otherwise `note` says what is wrong."""

    status: str  # found, missing, misnamed, ambiguous or unreadable
    file: str | None = None  # relative to the student's folder
    source: Source | None = None
    note: str = ""


def locate(
    assignment: Assignment, folder: Path, chosen: Mapping[str, str] | None = None
) -> dict[str, Located]:
    """By slug. `chosen` names the files of some problems outright."""
    chosen = chosen or {}
    files = [
        file
        for file in list_files(folder)
        if not _is_part_of_a_catalogue(folder, file) and str(file) not in chosen.values()
    ]
    sources = [f for f in files if LANGUAGES.get(f.suffix.lower()) in assignment.languages]
    starting = {file for file in files if _is_starter(assignment, folder, file)}
    written = [file for file in sources if file not in starting]
    alone = len(assignment.tasks) == 1
    named = {
        task.slug: [file for file in written if _is_named_for(task, file, alone)]
        for task in assignment.tasks
    }
    placed = starting.union(*named.values())
    strays = [file for file in files if file not in placed]
    suffix = next(end for end, language in LANGUAGES.items() if language in assignment.languages)
    located = {}
    for task in assignment.tasks:
        if task.slug in chosen:
            located[task.slug] = _load(folder, PurePosixPath(chosen[task.slug]))
        elif named[task.slug]:
            located[task.slug] = _one_of(folder, named[task.slug])
        else:
            untouched = any(_is_named_for(task, file, alone) for file in starting)
            located[task.slug] = _absent(task, suffix, strays, set(sources), untouched)
    return located


def list_files(folder: Path) -> Iterator[PurePosixPath]:
    """Links to folders are not followed, and hidden files and folders are left out."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _SKIPPED_FOLDERS)
        below = PurePosixPath(os.path.relpath(parent, folder))
        if len(below.parts) >= _DEEPEST:
            folders.clear()
        yield from (below / name for name in sorted(names) if name[0] != ".")


def is_source(file: PurePath) -> bool:
    return file.suffix.lower() in LANGUAGES


def _plain(name: str) -> str:
    return re.sub(r"[-_ ]", "", _COPY_MARK.sub("", name)).casefold()


def _is_named_for(task: Task, file: PurePosixPath, alone: bool) -> bool:
    """At any depth: `softmax.cu`, `softmax/solution.cu`, or `solution.cu` for a lone task."""
    stem, slug = _plain(file.stem), _plain(task.slug)
    if not is_source(file) or stem not in (slug, *_GENERIC):
        return False
    return slug in (stem, _plain(file.parent.name)) or (
        alone and not _is_built_in(file.parent.name)
    )


def _is_built_in(name: str) -> bool:
    """A workspace or an earlier assignment leaves the answers to other problems lying about."""
    return bool(name) and os.path.isdir(built_in_root() / "problems" / name)


def _is_part_of_a_catalogue(folder: Path, file: PurePosixPath) -> bool:
    """A handout, or a copy of the judge's repository, has files that the student did not write."""
    if file.name in ("reference.py", "harness.py"):
        return os.path.isfile(folder / file.parent / "problem.yaml")
    return any(
        parent.name in ("solutions", "judge", "tests", "benchmarks")
        and os.path.isfile(folder / parent.parent / "problems.yaml")
        for parent in file.parents
    )


def _stays_inside(folder: Path, file: PurePosixPath) -> bool:
    return Path(os.path.realpath(folder / file)).is_relative_to(os.path.realpath(folder))


def _is_starter(assignment: Assignment, folder: Path, file: PurePosixPath) -> bool:
    if not is_source(file) or not _stays_inside(folder, file):
        return False
    try:
        words = read_text(folder / file).split()
    except UsageError:
        return False
    return any(
        is_untouched_starter(task.problem, folder / file)
        or any(read_text(starter).split() == words for starter in starters(task.problem))
        for task in assignment.tasks
    )


def _load(folder: Path, file: PurePosixPath) -> Located:
    if not _stays_inside(folder, file):
        return Located("unreadable", str(file), note=f"{file} leads out of the submission.")
    try:
        source = Source.load(folder / file, within=folder)
    except UsageError as error:
        return Located("unreadable", str(file), note=str(error).replace(f"{folder}/", ""))
    if not source.texts[source.main].strip():  # more often a failed upload than an attempt
        return Located("missing", str(file), note=f"{file} is empty.")
    return Located("found", str(file), source)


def _one_of(folder: Path, files: Sequence[PurePosixPath]) -> Located:
    options = [_load(folder, file) for file in files]
    if len({option.source.digest if option.source else option.file for option in options}) == 1:
        return options[0]
    return Located("ambiguous", note=f"Several files could be the answer: {_listing(files)}.")


def _absent(
    task: Task,
    suffix: str,
    strays: Sequence[PurePosixPath],
    sources: Set[PurePosixPath],
    untouched: bool,
) -> Located:
    slug = _plain(task.slug)
    suspects = [
        file
        for file in strays
        if file in sources
        or file.suffix.lower() in (".zip", ".gz", ".tgz", ".tar", ".rar", ".7z")
        or (_plain(file.name).startswith((slug, "solution")) and file.suffix != ".md")
    ]
    wanted = f"{task.slug}{suffix} or {task.slug}/solution{suffix}"
    if suspects:
        suspects.sort(key=lambda file: slug not in _plain(str(file)))
        note = f"Expected {wanted}, but found {_listing(suspects)}."
        if is_source(likeliest := suspects[0]) and likeliest not in sources:
            language = LANGUAGES[likeliest.suffix.lower()]
            note += f" The assignment's `languages` do not include {language}."
        return Located("misnamed", note=note)
    if untouched:
        return Located("missing", note="The starter is still untouched.")
    return Located("missing", note=f"There is no {wanted}.")


def _listing(files: Sequence[PurePosixPath], most: int = 4) -> str:
    more = f" and {len(files) - most} more" if len(files) > most else ""
    return ", ".join(map(str, files[:most])) + more
