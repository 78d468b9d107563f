"""A store of build products, keyed by content and bounded in size, that concurrent runs share.

An entry is a folder. It appears and goes by one rename, so a reader sees all of it or none. Its
manifest holds a checksum of each file. Whoever uses an entry holds a shared lock on the manifest,
and an entry is removed to make room only when nobody holds that lock.
"""

import contextlib
import hashlib
import logging
import os
import re
import shutil
import time
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from judge.errors import JudgeError
from judge.files.locks import LockBusyError, NoLocksError, lock, locked

DEFAULT_MEGABYTES = 500
MANIFEST = ".manifest.json"

_LAYOUT = "2"  # part of every folder's name, so that other versions keep their own entries
_SHELF_MARK = ".judge-shelf"
_ENTRY = re.compile(r"[0-9a-f]{32}(\.draft)?")
_GROWTH = "judge-growth"  # gets one byte for each block that was added since the last trim
_BLOCK = 4096
_SLACK = 0.1  # a trim leaves this share of the limit free, and the next comes when it is used
_DAY = 86400

_log = logging.getLogger(__name__)

Fill = Callable[[Path], None]  # writes a new entry's files into an empty folder


class Lease:
    """Keeps an entry in the cache for as long as this object is referenced."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._manifest = os.open(folder / MANIFEST, os.O_RDONLY)
        weakref.finalize(self, os.close, self._manifest).atexit = False
        with contextlib.suppress(NoLocksError):  # then nothing is ever trimmed
            lock(self._manifest, exclusive=False)

    def intact(self) -> bool:
        """Whether the entry is still there, with every file as it was written."""
        manifest = self.folder / MANIFEST
        try:
            checksums = msgspec.json.decode(manifest.read_bytes(), type=dict[str, int])
            return os.path.samestat(os.fstat(self._manifest), manifest.stat()) and all(
                _checksum(self.folder / name) == checksum for name, checksum in checksums.items()
            )
        except (OSError, msgspec.DecodeError, UnicodeDecodeError):
            return False


_held_until_exit: dict[Path, Lease] = {}


def cache_root() -> Path:
    """`JUDGE_CACHE`, else `judge` in the user's cache folder."""
    if explicit := os.environ.get("JUDGE_CACHE"):
        return Path(explicit).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "judge"


def content_key(parts: Iterable[str | bytes]) -> str:
    """A digest that differs whenever any part, or a boundary between parts, differs."""
    digest = hashlib.sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        digest.update(len(data).to_bytes(8, "little") + data)
    return digest.hexdigest()[:32]


def cached(shelf: str, key: str, fill: Fill) -> Path:
    """Like `leased`, but the entry stays until this process ends.

    This is for the judge's own few products, such as the simulator. Use `leased` for anything that
    is made from a submission, or a server's cache will grow without bound.
    """
    lease = leased(shelf, key, fill)
    _held_until_exit[lease.folder] = lease
    return lease.folder


def existing(shelf: str, key: str) -> Lease | None:
    return _existing(_entry_folder(shelf, key))


def leased(shelf: str, key: str, fill: Fill) -> Lease:
    """The entry stored under `key`. `fill` makes it if it is absent or damaged.

    A second caller waits for the first, and does not fill the entry again.
    """
    root, limit = cache_root(), size_limit()
    folder = _entry_folder(shelf, key)
    if lease := _existing(folder):
        return lease
    with contextlib.ExitStack() as stack:
        try:
            folder.parent.mkdir(parents=True, exist_ok=True)
            if not (mark := root / f"{shelf}{_SHELF_MARK}").exists():
                mark.touch()
            stack.enter_context(locked(folder.with_suffix(".lock")))
        except OSError as error:
            raise _unwritable(error) from error
        if lease := _existing(folder):
            return lease
        try:
            lease = _create(folder, fill)
        except OSError as error:
            if str(root) not in f"{error.filename} {error.filename2}":
                raise JudgeError(f"A build failed: {error}.") from error
            raise _unwritable(error) from error
    with contextlib.suppress(OSError):
        _count_growth(root, _size(folder), limit)
    return lease


def size_limit() -> int:
    """In bytes."""
    text = os.environ.get("JUDGE_CACHE_MB", "").strip() or str(DEFAULT_MEGABYTES)
    if not text.isdecimal():
        raise JudgeError(f"JUDGE_CACHE_MB must be a whole number of megabytes, not '{text}'.")
    return int(text) * 10**6


def size_in_use() -> int:
    return sum(entry.size for entry in _entries(cache_root()))


def _entry_folder(shelf: str, key: str) -> Path:
    return cache_root() / shelf / content_key([_LAYOUT, key])


def _existing(folder: Path) -> Lease | None:
    try:
        lease = Lease(folder)
    except OSError:
        return None
    if not lease.intact():
        return None
    with contextlib.suppress(OSError):  # a cache that is only readable can still be used
        os.utime(folder)
    return lease


def _create(folder: Path, fill: Fill) -> Lease:
    """The caller holds the entry's lock, so no trim can remove it before it is leased."""
    if folder.exists():
        _log.warning("The cache entry %s was damaged, and is being built again.", folder)
    _delete(folder)
    draft = folder.with_suffix(".draft")
    try:
        draft.mkdir()
        fill(draft)
        checksums = {str(file.relative_to(draft)): _checksum(file) for file in _files(draft)}
        (draft / MANIFEST).write_bytes(msgspec.json.encode(checksums))
        draft.rename(folder)
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return Lease(folder)


def _delete(folder: Path) -> None:
    """Remove an entry, and the draft that a killed run may have left."""
    draft = folder.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    if folder.exists():
        shutil.rmtree(folder.rename(draft))


def _files(folder: Path) -> list[Path]:
    return sorted(Path(at, name) for at, _, names in os.walk(folder) for name in names)


def _checksum(file: Path) -> int:
    return zlib.crc32(file.read_bytes())


def _size(folder: Path) -> int:
    return sum(path.lstat().st_size for path in (folder, *_files(folder)))


class _Entry(NamedTuple):
    last_used: float
    size: int
    folder: Path


def _entries(root: Path) -> Iterator[_Entry]:
    """Anything else in `root` may be the user's, and is left out."""
    for mark in root.glob(f"*{_SHELF_MARK}"):
        for folder in mark.with_suffix("").glob("*"):
            if _ENTRY.fullmatch(folder.name):
                with contextlib.suppress(OSError):  # another run has just removed it
                    yield _Entry(folder.stat().st_mtime, _size(folder), folder)


def _count_growth(root: Path, added: int, limit: int) -> None:
    """Measuring the whole cache is slow, so it is trimmed only after it has grown enough."""
    with (root / _GROWTH).open("ab", buffering=0) as growth:
        growth.write(b"." * -(-added // _BLOCK))
        if growth.tell() * _BLOCK < limit * _SLACK:
            return
        growth.truncate(0)
    entries = sorted(_entries(root))
    excess = sum(entry.size for entry in entries) - limit * (1 - _SLACK)
    for entry in entries:
        if excess <= 0:
            return
        with contextlib.suppress(OSError, LockBusyError):
            excess -= entry.size if _evict(entry) else 0


def _evict(entry: _Entry) -> bool:
    """Raises LockBusyError if the entry is being built or used."""
    with locked(entry.folder.with_suffix(".lock"), wait=False), contextlib.ExitStack() as stack:
        if (manifest := entry.folder / MANIFEST).exists():
            lock(stack.enter_context(manifest.open("r+b")).fileno(), wait=False)
        elif time.time() - entry.last_used < _DAY:
            return False  # an older version of the judge, which takes no lease, may be using it
        _delete(entry.folder)
        return True


def _unwritable(error: OSError) -> JudgeError:
    return JudgeError(
        f"Cannot write to the build cache in {cache_root()} ({error.strerror}); "
        "set JUDGE_CACHE to a folder that you can write to and that has free space."
    )
