"""Reading PO files. They are compiled in memory, so there are no .mo files to keep up to date."""

import functools
import gettext
import io
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import polib

from judge.errors import UsageError

_LINE = re.compile(r'\s*(#.*|(msg[\w\[\]]+\s+)?".*"\s*)?')
# The same for every file, so that a file with a damaged header still works.
HEADER = {
    "MIME-Version": "1.0",
    "Content-Type": "text/plain; charset=UTF-8",
    "Content-Transfer-Encoding": "8bit",
    "Plural-Forms": "nplurals=1; plural=0;",
}


@dataclass(frozen=True)
class Compiled:
    translations: gettext.NullTranslations
    templates: tuple[str, ...] = ()  # the English texts that have placeholders
    texts: Mapping[str, str] = field(default_factory=dict)  # by their English, for scripts


def read_po(path: Path) -> polib.POFile:
    """A file that does not exist has no entries."""
    try:
        lines = path.read_text(encoding="utf-8-sig").split("\n")
    except (FileNotFoundError, NotADirectoryError):
        lines = []
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not in UTF-8. Save it as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {(error.strerror or '').lower()}.") from None
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):  # polib would drop a character in place of a missing quote
            raise UsageError(f'{path}:{number}: expected a text in plain quotes, as in msgstr "".')
    try:
        return polib.pofile("\n".join([*lines, ""]), encoding="utf-8", wrapwidth=100)
    except (OSError, ValueError) as error:
        raise UsageError(f"{path}: {error}.") from None


def compiled(path: Path) -> Compiled:
    """A file with an error is reported once and left out, so that the reader still gets English."""
    try:
        status = path.stat()
    except OSError:
        return Compiled(gettext.NullTranslations())
    return _compiled(path, status.st_mtime_ns, status.st_size)


@functools.lru_cache(maxsize=1024)
def _compiled(path: Path, modified: int, size: int) -> Compiled:
    try:
        file = read_po(path)
    except UsageError as error:
        print(f"judge: {error} Its translations are not used.", file=sys.stderr)
        return Compiled(gettext.NullTranslations())
    file.metadata = dict(HEADER)
    entries = file.translated_entries()
    return Compiled(
        gettext.GNUTranslations(io.BytesIO(file.to_binary())),
        tuple(entry.msgid for entry in entries if "python-brace-format" in entry.flags),
        {entry.msgid: entry.msgstr or entry.msgstr_plural.get(0, "") for entry in entries},
    )
