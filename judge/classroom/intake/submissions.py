"""What a class handed in, sorted by student: plain folders, clones, or an LMS's download."""

import os
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from judge.classroom.intake.archives import CLASS_BYTES, STUDENT_BYTES, unpack
from judge.classroom.intake.locating import is_source, list_files
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error
from judge.files.suffixes import HEADER_SUFFIXES

_MOODLE = re.compile(
    r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"
)
_CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<file>(?:text|link)\.html)"),
)


@dataclass(frozen=True)
class Submission:
    label: str  # unique in the class
    name: str
    folder: Path
    platform_id: str | None = None  # such as canvas:1234
    marked_late: bool | None = None  # Canvas says whether, but not when
    trouble: str = ""  # why its files cannot be read


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    unclaimed: tuple[str, ...]  # files that belong to no student


def take_in(path: Path, scratch: Path, ignore: Path | None = None) -> Intake:
    """Whatever needs unpacking or regrouping goes to `scratch`. `path` is never written to."""
    if not path.exists():
        raise UsageError(f"There is no folder or zip {path}.")
    top = path
    if not path.is_dir():
        top = scratch / "download"
        unpack(path, top, CLASS_BYTES)
        top = _unwrapped(top)
    entries = [e for e in _entries(top) if ignore is None or e.resolve() != ignore.resolve()]
    found: dict[str, Submission] = {}
    unclaimed = []
    for entry in entries:
        if claim := _from_platform(entry):
            student, file = claim
            known = found.setdefault(
                student.label, replace(student, folder=scratch / str(len(found)))
            )
            trouble = _copy(entry, known.folder / file) or known.trouble
            late = known.marked_late or student.marked_late
            found[known.label] = replace(known, marked_late=late, trouble=trouble)
        elif entry.is_symlink() and entry.is_dir():
            trouble = f"{entry.name} is a link, and links are not followed."
            found[entry.name] = Submission(entry.name, entry.name, scratch, trouble=trouble)
        elif entry.is_dir():
            found[entry.name] = Submission(entry.name, entry.name, entry)
        elif entry.suffix.lower() == ".zip" and not (top / entry.stem).is_dir():
            folder = scratch / str(len(found))
            trouble = _copy(entry, folder / entry.name)
            found[entry.name] = Submission(entry.stem, entry.stem, folder, trouble=trouble)
        elif entry.suffix.lower() not in (".csv", ".yaml", ".md", ".db", ".ini"):
            unclaimed.append(entry.name)
    if not found:
        raise UsageError(
            f"{path} holds no submissions. It should hold a folder for each student, or be the "
            "zip that Canvas or Moodle gives you."
        )
    for submission in found.values():
        if submission.marked_late is not None:
            _restore_header_names(submission.folder)
    opened = (_unzipped(s, scratch / f"unzipped-{i}") for i, s in enumerate(found.values()))
    return Intake(tuple(opened), tuple(unclaimed))


def _entries(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder)) if folder.exists() else []
    except OSError as error:
        raise UsageError(f"Cannot read {folder}: {error.strerror}.") from None
    return [folder / name for name in names if name[0] != "." and name != "__MACOSX"]


def _unwrapped(top: Path) -> Path:
    """Zipping a folder of submissions puts them one level down."""
    entries = _entries(top)
    lone = len(entries) == 1 and entries[0].is_dir() and not _from_platform(entries[0])
    below = _entries(entries[0]) if lone else []
    loose = any(is_source(entry) and not _from_platform(entry) for entry in below)
    return entries[0] if lone and not loose else top


def _from_platform(entry: Path) -> tuple[Submission, str] | None:
    """Whose the entry is, and what they called it."""
    if found := _MOODLE.fullmatch(entry.name):
        label = "_".join(filter(None, (found["name"], found["id"])))
        key = found["id"] and f"moodle:{found['id']}"
        return Submission(label, found["name"], entry, key), _file_name(found["file"], entry)
    for form in () if entry.is_dir() else _CANVAS:
        if found := form.fullmatch(entry.name):
            label, key = f"{found['name']}_{found['id']}", f"canvas:{found['id'].casefold()}"
            student = Submission(label, found["name"], entry, key, bool(found["late"]))
            return student, _file_name(found["file"], entry)
    return None


def _file_name(given: str | None, entry: Path) -> str:
    if given and given.strip("."):
        return given
    return "" if entry.is_dir() else entry.name


def _copy(entry: Path, to: Path) -> str:
    """Returns what went wrong with reading, if anything did."""
    if entry.is_symlink():
        return f"{entry.name} is a link, and links are not followed."
    for original, copy in _files(entry, to):
        if not os.access(original, os.R_OK):
            return f"Cannot read {original.name}."
        with unwritable_is_an_error(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            while copy.exists():
                copy = copy.with_stem(f"{copy.stem}-1")
            shutil.copyfile(original, copy)
    return ""


def _files(entry: Path, to: Path) -> Iterator[tuple[Path, Path]]:
    pairs = [(entry / f, to / f) for f in list_files(entry)] if entry.is_dir() else [(entry, to)]
    return (pair for pair in pairs if pair[0].is_file() and not pair[0].is_symlink())


def _restore_header_names(folder: Path) -> None:
    """Canvas calls a second upload of tile.h tile-1.h, but the source still includes tile.h."""
    headers = [file for file in _entries(folder) if file.suffix.lower() in HEADER_SUFFIXES]
    names = [re.sub(r"(?<=.)-\d+$", "", header.stem) + header.suffix for header in headers]
    for header, name in zip(headers, names, strict=True):
        if name != header.name and names.count(name) == 1:
            _copy(header, folder / name)


def _unzipped(submission: Submission, into: Path) -> Submission:
    """A student who handed in a zip, and no source beside it, is graded on what it holds."""
    files = [] if submission.trouble else list(list_files(submission.folder))
    zips = [submission.folder / file for file in files if file.suffix.lower() == ".zip"]
    if len(zips) != 1 or zips[0].is_symlink() or not zips[0].is_file():
        return submission
    if any(map(is_source, files)):
        return submission
    try:
        unpack(zips[0], into, STUDENT_BYTES)
    except UsageError as error:
        return replace(submission, trouble=str(error))
    return replace(submission, folder=into)
