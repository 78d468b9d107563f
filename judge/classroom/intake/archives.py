"""Unpacking zips that cannot be trusted."""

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


def unpack(archive: Path, into: Path, limit: int, encoding: str | None = None) -> list[str]:
    """Sources and zips keep their contents. Other files become empty, and links are skipped.

    `encoding` is that of the file names, for a zip that does not state one. Without it the
    encoding is guessed, and the names that depend on the guess are returned.
    """
    try:
        with zipfile.ZipFile(archive) as opened:
            entries = opened.infolist()
            # zipfile never yields more of an entry than its stated size.
            if sum(entry.file_size for entry in entries) > limit:
                raise UsageError(f"{archive.name} expands past the limit of {limit >> 20:,} MiB.")
            if len(entries) > MOST_ENTRIES:
                raise UsageError(f"{archive.name} holds more than {MOST_ENTRIES:,} files.")
            decoded = _decoded_names(archive, entries, encoding)
            names = [_checked(archive, decoded.get(entry, entry.filename)) for entry in entries]
            for entry, name in zip(entries, names, strict=True):
                folder = decoded.get(entry, entry.filename).endswith(("/", "\\"))
                if not folder and not stat.S_ISLNK(entry.external_attr >> 16):
                    _extract(opened, entry, into, name)
    except _DAMAGED as error:
        raise UsageError(f"{archive.name} is damaged, locked, or not a zip ({error}).") from None
    except OSError as error:
        raise UsageError(f"Cannot read {archive.name}: {error.strerror or error}.") from None
    return [] if encoding else list(decoded.values())


def _decoded_names(
    archive: Path, entries: list[zipfile.ZipInfo], encoding: str | None
) -> dict[zipfile.ZipInfo, str]:
    """The names are decoded together, because one name is too short to show its encoding."""
    unstated = [
        entry
        for entry in entries
        if not (entry.flag_bits & _UTF8_FLAG or entry.filename.isascii())
        and entry.filename == entry.orig_filename  # otherwise the zip has a second, Unicode name
    ]
    # zipfile has read these bytes as code page 437.
    data = "\n".join(entry.filename.replace("\n", " ") for entry in unstated).encode("cp437")
    try:
        text = data.decode(encoding) if encoding else decode(data, unicode=not ambiguous_name(data))
        return dict(zip(unstated, text.split("\n"), strict=bool(unstated)))
    except ValueError:
        raise UsageError(
            f"The file names in {archive.name} are not in {encoding or 'a known encoding'}. Pass "
            "their encoding with --zip-encoding, or zip the files again."
        ) from None


def _checked(archive: Path, text: str) -> PurePosixPath:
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
