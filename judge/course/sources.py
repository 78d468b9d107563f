"""Making a Source from the files that a student sends."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from judge.errors import UsageError
from judge.files.suffixes import LANGUAGES
from judge.files.text import SIZE_LIMIT, decode
from judge.i18n import _
from judge.toolchain.declarations import Declarations
from judge.toolchain.source import Source

MOST_FILES, _LONGEST_PATH, _DEEPEST = 100, 200, 8
_PART = re.compile(r"\w[\w .+()-]*")  # nvcc passes names through a shell


def main_file(files: Mapping[str, bytes]) -> str:
    """The only source among them, or else the one that defines solve."""
    _check_size(files)
    names = [name for name in files if Path(name).suffix.lower() in LANGUAGES]
    if len(names) > 1:
        names = [name for name in names if Declarations([decode(files[name])]).defines("solve")]
    if len(names) != 1:
        endings = ", ".join(LANGUAGES)
        raise UsageError(
            _(
                "Choose one file ({endings}) that defines solve, and any that it needs.",
                endings=endings,
            )
        )
    return names[0]


def source_from(files: Mapping[str, bytes], main: str, include: Sequence[str] = ()) -> Source:
    """Files are read as `judge grade` reads a student's folder. Raises UsageError."""
    if len(files) > MOST_FILES or len(include) > MOST_FILES:
        raise UsageError(
            _("A submission may have at most {most_files} files.", most_files=MOST_FILES)
        )
    _check_size(files)
    if main not in files:
        raise UsageError(_("The main file is not among the files."))
    for name in (*files, *(folder for folder in include if folder != ".")):
        parts = name.split("/")
        if (
            len(name.encode()) > _LONGEST_PATH
            or len(parts) > _DEEPEST
            or not all(map(_PART.fullmatch, parts))
        ):
            raise UsageError(
                _(
                    "Rename {name!r}: a name starts with a letter or a digit, and may also hold "
                    "spaces and . _ + - ( ).",
                    name=name[:_LONGEST_PATH],
                )
            )
    with tempfile.TemporaryDirectory(prefix="judge-upload-") as name:
        folder = Path(name)
        try:
            for searched in include:
                (folder / searched).mkdir(parents=True, exist_ok=True)
            for file, content in files.items():
                (folder / file).parent.mkdir(parents=True, exist_ok=True)
                (folder / file).write_bytes(content)
        except (FileExistsError, NotADirectoryError, IsADirectoryError):
            raise UsageError(_("A file and a folder have the same name; rename one.")) from None
        try:
            return Source.load_inside(folder, main, include)
        except UsageError as error:
            raise UsageError(str(error).replace(f"{folder}/", "")) from None


def _check_size(files: Mapping[str, bytes]) -> None:
    if sum(map(len, files.values())) > SIZE_LIMIT:
        raise UsageError(_("The code is larger than the limit of 1 MiB."))
