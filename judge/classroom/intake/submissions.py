"""What a class handed in, sorted by submission: folders, clones, or Canvas's or Moodle's zip."""

import enum
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.classroom.intake.archives import CLASS_BYTES, STUDENT_BYTES, unpack
from judge.classroom.intake.locating import is_code, is_source, list_files
from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error
from judge.files.text import SIZE_LIMIT

_MOODLE = re.compile(
    r"(?P<name>[^_]+)(?:_(?P<id>\d+))?_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"
)
_CANVAS = (
    re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_\d+_(?P<file>.+)"),
    re.compile(r"(?P<name>.*?)(?P<late>_LATE)?_(?P<id>\d+)_(?P<file>(?:text|link)\.html)"),
)
_NOT_WORK = (".csv", ".yaml", ".md", ".db", ".ini")


class Platform(enum.StrEnum):
    CANVAS = enum.auto()
    MOODLE = enum.auto()


@dataclass(frozen=True, eq=False)
class Submission:
    label: str  # unique in the class
    name: str
    folder: Path
    platform: Platform | None = None
    number: str | None = None  # the platform's id of the student or the team
    marked_late: bool = False  # Canvas says whether work is late, but not when it came
    error: str = ""  # why its files cannot be read
    # The name in the platform's download of each of the student's files.
    download_names: Mapping[str, str] = field(default_factory=dict)

    @property
    def platform_id(self) -> str | None:
        """Such as canvas:1234."""
        return self.number and f"{self.platform}:{self.number.casefold()}"


@dataclass(frozen=True)
class Intake:
    submissions: tuple[Submission, ...]
    notices: tuple[str, ...]


def read_submissions(
    path: Path, scratch: Path, ignore: Path | None = None, zip_encoding: str | None = None
) -> Intake:
    """Files that must be unpacked or regrouped go to `scratch`. `path` is never written to."""
    if not path.exists():
        raise UsageError(f"There is no folder or zip {path}.")
    top, notices = path, []
    if not path.is_dir():
        top = scratch / "download"
        if guessed := unpack(path, top, CLASS_BYTES, zip_encoding):
            notices.append(
                f"{path.name} does not state the encoding of its file names. One was read as "
                f"'{guessed[0]}'. If that is wrong, pass the encoding, such as --zip-encoding gbk."
            )
        top = _unwrapped(top)
    entries = [e for e in _entries(top) if ignore is None or e.resolve() != ignore.resolve()]
    found: dict[str, Submission] = {}
    unclaimed = []
    for entry in entries:
        folder = scratch / str(len(found))
        if claim := _from_platform(entry):
            part, file = claim
            known = found.get(part.label) or replace(part, folder=folder)
            found[part.label] = replace(
                known,
                marked_late=known.marked_late or part.marked_late,
                error=_copy(entry, known.folder / file) or known.error,
                download_names={**known.download_names, file: entry.name},
            )
        elif entry.is_symlink() and entry.is_dir():
            found[entry.name] = Submission(entry.name, entry.name, scratch, error=_is_link(entry))
        elif entry.is_dir():
            found[entry.name] = Submission(entry.name, entry.name, entry)
        elif entry.suffix.lower() == ".zip" and not (top / entry.stem).is_dir():
            error = _copy(entry, folder / entry.name)
            found[entry.name] = Submission(entry.stem, entry.stem, folder, error=error)
        elif entry.suffix.lower() not in _NOT_WORK:
            unclaimed.append(entry.name)
    if not found:
        raise UsageError(
            f"{path} holds no submissions. It should hold a folder for each student, or be the "
            "zip that Canvas or Moodle gives you."
        )
    if unclaimed:
        notices.append(f"Files that belong to no student: {', '.join(unclaimed)}.")
    named = map(_with_original_names, found.values())
    opened = (_unzipped(s, scratch / f"unzipped-{i}") for i, s in enumerate(named))
    return Intake(tuple(opened), tuple(notices))


def _entries(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder)) if folder.exists() else []
    except OSError as error:
        raise UsageError(f"Cannot read {folder}: {error.strerror}.") from None
    return [folder / name for name in names if name[0] != "." and name != "__MACOSX"]


def _unwrapped(top: Path) -> Path:
    """In a zip of a folder of submissions, they are one level down."""
    entries = _entries(top)
    single = len(entries) == 1 and entries[0].is_dir() and not _from_platform(entries[0])
    below = _entries(entries[0]) if single else []
    loose = any(is_source(entry) and not _from_platform(entry) for entry in below)
    return entries[0] if single and not loose else top


def _from_platform(entry: Path) -> tuple[Submission, str] | None:
    """The submission that the entry is part of, and the student's own name for the file."""
    if found := _MOODLE.fullmatch(entry.name):
        label = "_".join(filter(None, (found["name"], found["id"])))
        part = Submission(label, found["name"], entry, Platform.MOODLE, found["id"])
        return part, _file_name(found["file"], entry)
    for form in () if entry.is_dir() else _CANVAS:
        if found := form.fullmatch(entry.name):
            label, late = f"{found['name']}_{found['id']}", bool(found["late"])
            part = Submission(label, found["name"], entry, Platform.CANVAS, found["id"], late)
            return part, _file_name(found["file"], entry)
    return None


def _file_name(given: str | None, entry: Path) -> str:
    if given and given.strip("."):
        return given
    return "" if entry.is_dir() else entry.name


def _is_link(entry: Path) -> str:
    return f"{entry.name} is a link, and links are not followed."


def _copy(entry: Path, to: Path) -> str:
    """Returns why the entry cannot be read, or an empty string."""
    if entry.is_symlink():
        return _is_link(entry)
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


def _with_original_names(submission: Submission) -> Submission:
    """Canvas calls a second upload of tile.h tile-1.h, but the source still includes tile.h."""
    if submission.platform is not Platform.CANVAS:
        return submission
    files = [file for file in _entries(submission.folder) if is_code(file)]
    originals = [re.sub(r"(?<=.)-\d+$", "", file.stem) + file.suffix for file in files]
    includes = {
        os.fsdecode(name)
        for file in files
        if file.stat().st_size <= SIZE_LIMIT
        for name in re.findall(rb'include\s*"(?:\./)?([^"]+)"', file.read_bytes())
    }
    names = dict(submission.download_names)
    for file, original in zip(files, originals, strict=True):
        wanted = file.name not in includes and (original in includes or not is_source(file))
        if wanted and originals.count(original) == 1 and file.name in names:
            with unwritable_is_an_error(file):
                file.rename(file.with_name(original))
            names[original] = names.pop(file.name)
    return replace(submission, download_names=names)


def _unzipped(submission: Submission, into: Path) -> Submission:
    """If a student handed in a zip and no source beside it, the zip's contents are graded."""
    files = [] if submission.error else list(list_files(submission.folder))
    zips = [submission.folder / file for file in files if file.suffix.lower() == ".zip"]
    if len(zips) != 1 or zips[0].is_symlink() or not zips[0].is_file():
        return submission
    if any(map(is_source, files)):
        return submission
    try:
        unpack(zips[0], into, STUDENT_BYTES)
    except UsageError as error:
        return replace(submission, error=str(error))
    return replace(submission, folder=into)
