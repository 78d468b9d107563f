"""Unpacking zips that nobody has vouched for."""

import lzma
import os
import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error
from judge.files.suffixes import HEADER_SUFFIXES, LANGUAGES
from judge.files.text import SIZE_LIMIT, ambiguous_name, decode

CLASS_BYTES = 4 << 30
STUDENT_BYTES = 256 << 20
MOST_ENTRIES = 100_000

_UTF8_FLAG = 0x800
_DAMAGED = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, ValueError)


def unpack(archive: Path, into: Path, limit: int) -> None:
    """Sources and zips keep their contents. Other files become empty, and links are left out."""
    try:
        with zipfile.ZipFile(archive) as opened:
            entries = opened.infolist()
            # zipfile never yields more of an entry than its stated size.
            if sum(entry.file_size for entry in entries) > limit:
                raise UsageError(f"{archive.name} expands past the limit of {limit >> 20:,} MiB.")
            if len(entries) > MOST_ENTRIES:
                raise UsageError(f"{archive.name} holds more than {MOST_ENTRIES:,} files.")
            names = [_name(archive, entry) for entry in entries]
            for entry, name in zip(entries, names, strict=True):
                folder = entry.filename.endswith(("/", "\\"))
                if not folder and not stat.S_ISLNK(entry.external_attr >> 16):
                    _extract(opened, entry, into, name)
    except _DAMAGED as error:
        raise UsageError(f"{archive.name} is damaged, locked, or not a zip ({error}).") from None
    except OSError as error:
        raise UsageError(f"Cannot read {archive.name}: {error.strerror or error}.") from None


def _name(archive: Path, entry: zipfile.ZipInfo) -> PurePosixPath:
    text = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        stored = text.encode("cp437")
        text = decode(stored, unicode=not ambiguous_name(stored))
    name = PurePosixPath(text.replace("\\", "/"))
    if name.is_absolute() or ".." in name.parts or text[1:3] in (":/", ":\\"):
        raise UsageError(f"{archive.name} is refused: its entry {text!r} leads out of its folder.")
    if len(name.parts) > 32 or len(bytes(name)) > 1024 or _has_overlong_part(name):
        raise UsageError(f"{archive.name} is refused: the name {text[:60]!r}... is too long.")
    return name


def _has_overlong_part(name: PurePosixPath) -> bool:
    return any(len(os.fsencode(part)) > 255 for part in name.parts)


def _extract(
    opened: zipfile.ZipFile, entry: zipfile.ZipInfo, into: Path, name: PurePosixPath
) -> None:
    if any(part.startswith(".") or part == "__MACOSX" for part in name.parts):
        return
    path, suffix = into / name, name.suffix.lower()
    if path.exists() or any((into / parent).is_file() for parent in name.parents):
        raise zipfile.BadZipFile(f"{name} appears twice")
    with opened.open(entry) as content, unwritable_is_an_error(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            if suffix == ".zip":
                shutil.copyfileobj(content, file)
            elif suffix in LANGUAGES or suffix in HEADER_SUFFIXES:
                file.write(content.read(SIZE_LIMIT + 1))
