"""Reading text however an editor saved it."""

import re
import stat
import unicodedata
from pathlib import Path

import chardet

from judge.errors import UsageError
from judge.i18n import _

SIZE_LIMIT = 1 << 20

_LEGACY = ("ascii", "gb18030", "cp1252", "latin-1")
_UNICODE = (
    *("utf-8", "utf-8-sig"),
    *("utf-16", "utf-16-le", "utf-16-be"),
    *("utf-32", "utf-32-le", "utf-32-be"),
)
# ASCII that is not next to any other byte. It goes in pairs, so that UTF-16 stays aligned.
_PLAIN = re.compile(rb"(?<![\0\x80-\xff])(?:[\1-\x7f]{2})+(?:[\1-\x7f]\Z|(?![\0\x80-\xff]))")
_WORD = re.compile(r"[^\0-\x7f]+")


def read_text(path: Path) -> str:
    """The text of a file of at most 1 MiB, with plain newlines and no byte-order mark."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise UsageError(_("{path} is a folder, not a file.", path=path))
        if not stat.S_ISREG(mode):
            raise UsageError(_("{path} is not a regular file.", path=path))
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except FileNotFoundError:
        raise UsageError(_("There is no file {path}.", path=path)) from None
    except OSError as error:
        raise UsageError(
            _("Cannot read {path}: {strerror}.", path=path, strerror=(error.strerror or "").lower())
        ) from None
    if len(data) > SIZE_LIMIT:
        raise UsageError(_("{path} is larger than the limit of 1 MiB.", path=path))
    text = decode(data).rstrip("\0\x1a")
    if "\0" in text:
        raise UsageError(_("{path} is not a text file.", path=path))
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes, *, unicode: bool = True) -> str:
    """UTF-8, UTF-16, UTF-32, GBK, or Western European text. `unicode=False` leaves the last two.

    chardet is not shown the plain ASCII, which would outweigh one name in a long file. For a file
    that is all ASCII, this also saves loading chardet's models.
    """
    unpadded = data.rstrip(b"\0\x1a")  # but in UTF-16 and UTF-32, zero bytes are part of the text
    sample = _PLAIN.sub(b"", data if b"\0" in unpadded else unpadded)
    encoding = chardet.detect(
        sample,
        max_bytes=len(sample) + 1,
        include_encodings=(*_LEGACY, *_UNICODE) if unicode else _LEGACY,
        empty_input_encoding="ascii",
        prefer_superset=True,
        compat_names=False,
    )["encoding"]
    return data.decode(encoding or "ascii", errors="replace").lstrip("\ufeff")  # None: not text


def ambiguous_name(data: bytes) -> str | None:
    """A Chinese name in GBK whose bytes are also valid UTF-8, if nothing else shows the encoding.

    `decode` reads such a name as UTF-8, which gives letters from several alphabets in one word.
    """
    try:
        as_utf8, as_gbk = data.decode("utf-8"), data.decode("gb2312")
    except UnicodeDecodeError:
        return None
    for word, name in zip(_WORD.findall(as_utf8), _WORD.findall(as_gbk), strict=True):
        alphabets = {unicodedata.name(letter, "").partition(" ")[0] for letter in word}
        if len(word) == len(name) and len(alphabets) > 1:
            return str(name)
    return None
