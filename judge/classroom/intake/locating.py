"""Finding which of a student's files answers which problem. It never guesses between two."""

import enum
import os
import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from pathlib import Path, PurePath, PurePosixPath

from judge.classroom.assignment import Assignment, Task, problem_folders
from judge.errors import UsageError
from judge.files.suffixes import HEADER_SUFFIXES, LANGUAGES
from judge.files.text import read_text
from judge.problem.solution_files import is_untouched_starter, starters
from judge.toolchain.declarations import Declarations
from judge.toolchain.source import Source

_SKIPPED_FOLDERS = ("__MACOSX", "__pycache__", "node_modules", "site-packages")
_COPY_MARK = re.compile(r"(-\d+| ?\(\d+\))$")  # what Canvas and browsers add to a second upload
_DEEPEST = 32  # folders
_GENERIC_FILES = ("solution", "starter")
_GENERIC_FOLDERS = ("src", "source", "code", "cuda", "solution", "submission")
_ARCHIVES = (".zip", ".gz", ".tgz", ".tar", ".rar", ".7z")


class Status(enum.StrEnum):
    """What the search for an answer found."""

    FOUND = enum.auto()
    MISSING = enum.auto()
    MISNAMED = enum.auto()
    AMBIGUOUS = enum.auto()
    UNREADABLE = enum.auto()
    UNMATCHED = enum.auto()  # nothing, but some submission matches no student


NOT_HANDED_IN = (Status.MISSING, Status.UNMATCHED)


@dataclass(frozen=True)
class Located:
    """`source` is set exactly when the status is `found`. Otherwise `note` says what is wrong."""

    status: Status
    file: str | None = None  # relative to the student's folder
    source: Source | None = None
    note: str = ""
    # True if the names do not show that it answers this problem, as in `week2/solution.cu`.
    uncertain: bool = False


def locate(
    assignment: Assignment, folder: Path, chosen: Mapping[str, str] | None = None
) -> dict[str, Located]:
    """By slug. `chosen` has the files that the instructor named for some problems."""
    chosen = chosen or {}
    files = [
        file
        for file in list_files(folder)
        if not _is_part_of_a_catalogue(folder, file) and str(file) not in chosen.values()
    ]
    sources = [f for f in files if LANGUAGES.get(f.suffix.lower()) in assignment.languages]
    untouched = {file for file in files if _is_starter(assignment, folder, file)}
    search = _Search(assignment, folder, [f for f in sources if f not in untouched], untouched)
    located = {
        task.slug: _load(folder, PurePosixPath(chosen[task.slug]))
        if task.slug in chosen
        else search.answer(task)
        for task in assignment.tasks
    }
    used = {*untouched, *(file for task in assignment.tasks for file in search.named(task))}
    for source in (found.source for found in located.values() if found and found.source):
        used |= {PurePosixPath(os.path.relpath(path, folder)) for path in source.origins.values()}
    unused = [file for file in files if file not in used]
    return {
        task.slug: located[task.slug] or search.absent(task, unused, set(sources))
        for task in assignment.tasks
    }


def list_files(folder: Path) -> Iterator[PurePosixPath]:
    """Links to folders are not followed, and hidden files and folders are skipped."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(f for f in folders if f[0] != "." and f not in _SKIPPED_FOLDERS)
        below = PurePosixPath(os.path.relpath(parent, folder))
        if len(below.parts) >= _DEEPEST:
            folders.clear()
        yield from (below / name for name in sorted(names) if name[0] != ".")


def is_source(file: PurePath) -> bool:
    return file.suffix.lower() in LANGUAGES


def is_code(file: PurePath) -> bool:
    return is_source(file) or file.suffix.lower() in HEADER_SUFFIXES


@dataclass(frozen=True)
class _Search:
    assignment: Assignment
    folder: Path
    written: Sequence[PurePosixPath]  # the sources that are not untouched starters
    untouched: Set[PurePosixPath]

    def answer(self, task: Task) -> Located | None:
        if named := self.named(task):
            return self._one_of(self._main_files(task, named) or named)
        own = [file for file in self.written if self._is_folder_of(task, file.parent)]
        if len(own) > 1 and len(main := self._defining_solve(own)) == 1:
            found = _load(self.folder, main[0])
            if found.source and len({f.name for f in own} & _file_names(found.source)) > 1:
                return replace(found, uncertain=_plain(main[0].parent.name) != _plain(task.slug))
        if len(self.assignment.tasks) > 1 or self._has_untouched_starter(task):
            return None
        generic = [file for file in self.written if _plain(file.stem) in _GENERIC_FILES]
        if possible := [file for file in generic if not self._is_a_problem(file.parent)]:
            return replace(self._one_of(possible), uncertain=True)
        return None

    def named(self, task: Task) -> list[PurePosixPath]:
        return [file for file in self.written if self._is_named_for(task, file)]

    def absent(
        self, task: Task, unused: Sequence[PurePosixPath], sources: Set[PurePosixPath]
    ) -> Located:
        slug = _plain(task.slug)
        suspects = [
            file
            for file in unused
            if file in sources
            or file.suffix.lower() in _ARCHIVES
            or (_plain(file.name).startswith((slug, "solution")) and file.suffix != ".md")
        ]
        wanted = expected_names(self.assignment, task)
        if suspects:
            suspects.sort(key=lambda file: slug not in _plain(str(file)))
            note = f"Expected {wanted}, but found {_listing(suspects)}."
            if is_source(likeliest := suspects[0]) and likeliest not in sources:
                language = LANGUAGES[likeliest.suffix.lower()]
                note += f" The assignment's `languages` do not include {language}."
            return Located(Status.MISNAMED, note=note)
        if self._has_untouched_starter(task):
            return Located(Status.MISSING, note="The starter is still untouched.")
        return Located(Status.MISSING, note=f"There is no {wanted}.")

    def _is_named_for(self, task: Task, file: PurePosixPath) -> bool:
        stem = _plain(file.stem)
        return stem == _plain(task.slug) or (
            stem in _GENERIC_FILES and self._is_folder_of(task, file.parent)
        )

    def _is_folder_of(self, task: Task, folder: PurePosixPath) -> bool:
        """If there is one problem, also the top folder, and one named after the assignment."""
        if _plain(folder.name) == _plain(task.slug):
            return True
        names = [part for part in folder.parts if _plain(part) not in _GENERIC_FOLDERS]
        own = map(_letters, (task.slug, self.assignment.title, self.assignment.path.stem))
        return len(self.assignment.tasks) == 1 and (not names or _letters(names[-1]) in own)

    def _is_a_problem(self, folder: PurePosixPath) -> bool:
        """Answers to other problems remain from earlier assignments, or from practice."""
        places = [parent / folder.name for parent in problem_folders(self.assignment.path)]
        return any(os.path.isfile(p / "problem.yaml") for p in (self.folder / folder, *places))

    def _has_untouched_starter(self, task: Task) -> bool:
        return any(self._is_named_for(task, file) for file in self.untouched)

    def _main_files(self, task: Task, named: list[PurePosixPath]) -> list[PurePosixPath]:
        """Of an answer in several files, the one that defines solve may have any name."""
        if main := self._defining_solve(named):
            return main
        taken = {file for other in self.assignment.tasks for file in self.named(other)}
        folders = {file.parent for file in named}
        beside = [file for file in self.written if file.parent in folders and file not in taken]
        loaded = ((file, _load(self.folder, file).source) for file in self._defining_solve(beside))
        return [f for f, source in loaded if source and named[0].name in _file_names(source)]

    def _defining_solve(self, files: Sequence[PurePosixPath]) -> list[PurePosixPath]:
        """A Python file, or one that cannot be read, is counted as defining it."""
        texts = ((file, _text(self.folder, file)) for file in files)
        return [
            file
            for file, text in texts
            if text is None or file.suffix.lower() == ".py" or Declarations([text]).defines("solve")
        ]

    def _one_of(self, files: Sequence[PurePosixPath]) -> Located:
        options = [_load(self.folder, file) for file in files]
        if len({found.source.digest if found.source else found.file for found in options}) == 1:
            return options[0]
        note = f"Several files could be the answer: {_listing(files)}."
        return Located(Status.AMBIGUOUS, note=note)


def expected_names(assignment: Assignment, task: Task) -> str:
    suffix = next(end for end, language in LANGUAGES.items() if language in assignment.languages)
    return f"{task.slug}{suffix} or {task.slug}/solution{suffix}"


def _file_names(source: Source) -> set[str]:
    return {path.name for path in source.origins.values()}


def _plain(name: str) -> str:
    return _letters(_COPY_MARK.sub("", name))


def _letters(name: str) -> str:
    return re.sub(r"[-_ ]", "", name).casefold()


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


def _text(folder: Path, file: PurePosixPath) -> str | None:
    try:
        return read_text(folder / file) if _stays_inside(folder, file) else None
    except UsageError:
        return None


def _is_starter(assignment: Assignment, folder: Path, file: PurePosixPath) -> bool:
    if not is_source(file) or (text := _text(folder, file)) is None:
        return False
    return any(
        is_untouched_starter(task.problem, folder / file)
        or any(read_text(starter).split() == text.split() for starter in starters(task.problem))
        for task in assignment.tasks
    )


def _load(folder: Path, file: PurePosixPath) -> Located:
    if not _stays_inside(folder, file):
        return Located(Status.UNREADABLE, str(file), note=f"{file} leads out of the submission.")
    try:
        source = Source.load(folder / file, within=folder)
    except UsageError as error:
        return Located(Status.UNREADABLE, str(file), note=str(error).replace(f"{folder}/", ""))
    if not source.texts[source.main].strip():  # more often a failed upload than an attempt
        return Located(Status.MISSING, str(file), note=f"{file} is empty.")
    return Located(Status.FOUND, str(file), source)


def _listing(files: Sequence[PurePosixPath], most: int = 4) -> str:
    more = f" and {len(files) - most} more" if len(files) > most else ""
    return ", ".join(map(str, files[:most])) + more
