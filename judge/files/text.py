"""Reading text however an editor saved it."""

import codecs
import stat
from pathlib import Path

from judge.errors import UsageError

SIZE_LIMIT = 1 << 20

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def read_text(path: Path) -> str:
    """The text of a file of at most 1 MiB, with plain newlines and no byte-order mark."""
    try:
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise UsageError(f"{path} is a folder, not a file.")
        if not stat.S_ISREG(mode):
            raise UsageError(f"{path} is not a regular file.")
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except FileNotFoundError:
        raise UsageError(f"There is no file {path}.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {(error.strerror or '').lower()}.") from None
    if len(data) > SIZE_LIMIT:
        raise UsageError(f"{path} is larger than the limit of 1 MiB.")
    text = decode(data).rstrip("\0\x1a")
    if "\0" in text:
        raise UsageError(f"{path} is not a text file.")
    return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")


def decode(data: bytes) -> str:
    """UTF-8, UTF-16 or UTF-32, else GBK, else Latin-1."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace").lstrip("\ufeff")
    even, odd = data[0::2].count(0), data[1::2].count(0)
    if max(even, odd) > len(data) // 4 and min(even, odd) < len(data) // 16:
        return data.decode("utf-16-be" if even > odd else "utf-16-le", errors="replace")
    try:
        return data.decode("utf-8").lstrip("\ufeff")
    except UnicodeDecodeError:
        pass
    # Latin-1 "é*/" is not valid GBK, but "ét" is. Real GBK text mostly pairs high bytes.
    try:
        text = data.decode("gb18030")
    except UnicodeDecodeError:
        return data.decode("latin-1")
    wide = sum(not character.isascii() for character in text)
    return text if sum(byte > 127 for byte in data) > 1.5 * wide else data.decode("latin-1")
