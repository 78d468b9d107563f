"""Files that are never half written, even if the judge is killed or the disk fills."""

import contextlib
import os
import secrets
from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.errors import JudgeError

DRAFTS = ".*.draft"


def write_atomically(path: Path, content: str | bytes | Iterable[str]) -> None:
    """A file that already has this content is left alone."""
    with unwritable_is_an_error(path):
        if isinstance(content, str | bytes):
            with contextlib.suppress(OSError):
                if path.read_bytes() == _encoded(content):
                    return
        pieces = [content] if isinstance(content, str | bytes) else content
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{secrets.token_hex(8)}.draft")
        try:
            with draft.open("wb") as file:
                file.writelines(map(_encoded, pieces))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)


@contextlib.contextmanager
def unwritable_is_an_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JudgeError(
            f"Cannot write {path}: {(error.strerror or str(error)).lower()}. Finished work is "
            "kept; fix this and run the same command again."
        ) from error


def _encoded(text: str | bytes) -> bytes:
    if isinstance(text, bytes):
        return text
    return text.encode(errors="backslashreplace")  # a file's name need not be valid UTF-8
