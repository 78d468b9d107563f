"""A content-keyed store of build products, of bounded size, that concurrent runs can share."""

import contextlib
import fcntl
import functools
import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError

DEFAULT_MEGABYTES = 500
_HOUR = 3600  # also the margin for machines that share a cache, and whose clocks differ
_REGISTER = "judge-runs"  # its time of change is that of the last trim
_SHELF_MARK = ".judge-shelf"
_ENTRY = re.compile(r"[0-9a-f]{32}(\.draft)?")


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


def cached(shelf: str, key: str, fill: Callable[[Path], None]) -> Path:
    """The folder stored under `key`, which `fill` populates if there is none yet.

    It stays for as long as this process lives. An entry appears and goes by one rename, so readers
    see all of it or none. A lock makes a second run wait for the first, and the kernel releases
    that lock if its holder dies.
    """
    root, limit = cache_root(), size_limit()
    entry = root / shelf / key
    try:
        entry.parent.mkdir(parents=True, exist_ok=True)
        if not (mark := root / f"{shelf}{_SHELF_MARK}").exists():
            mark.touch()
        run = _enrol(root, os.getpid())
        lock = _lock(entry)
    except OSError as error:
        if os.path.isdir(entry):  # a cache that is only readable still serves
            return entry
        raise _unwritable(error) from error
    draft = entry.with_suffix(".draft")
    try:
        if entry.is_dir():
            with contextlib.suppress(OSError):
                os.utime(entry)
            return entry
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        fill(draft)
        draft.rename(entry)
    except OSError as error:
        if str(root) not in f"{error.filename} {error.filename2}":
            raise JudgeError(f"A build failed: {error}.") from error
        raise _unwritable(error) from error
    finally:
        shutil.rmtree(draft, ignore_errors=True)
        _unlock(entry, lock)
    with contextlib.suppress(OSError):
        _trim(root, run, limit)
    return entry


def size_limit() -> int:
    """In bytes."""
    text = os.environ.get("JUDGE_CACHE_MB", "").strip() or str(DEFAULT_MEGABYTES)
    if not text.isdecimal():
        raise JudgeError(f"JUDGE_CACHE_MB must be a whole number of megabytes, not '{text}'.")
    return int(text) * 10**6


def size_in_use() -> int:
    return sum(size for _, size, _ in _entries(cache_root()))


@dataclass(frozen=True)
class _Run:
    """A process may rely on any entry that was last used at `since` or later.

    It says so by a shared lock on the bytes of `register` from that offset on, one byte a second.
    That takes one descriptor however many entries it uses, and ends when the process does.
    """

    register: int
    since: int


@functools.cache
def _enrol(root: Path, process: int) -> _Run:
    """Once a process, because a forked child inherits no lock. Closing the file would drop it."""
    run = _Run(os.open(root / _REGISTER, os.O_CREAT | os.O_RDWR, 0o666), int(time.time()) - _HOUR)
    with contextlib.suppress(OSError):  # where there are no such locks, _trim removes nothing
        fcntl.lockf(run.register, fcntl.LOCK_SH, 0, run.since)
    return run


def _trim(root: Path, run: _Run, limit: int) -> None:
    """Remove the least recently used entries until the rest fit, at most once an hour."""
    if abs(time.time() - os.fstat(run.register).st_mtime) < _HOUR:
        return
    os.utime(run.register)
    entries = sorted(_entries(root))
    excess = sum(size for _, size, _ in entries) - limit
    for used, size, folder in entries:
        if excess <= 0 or used >= run.since:
            return
        try:
            fcntl.lockf(run.register, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, used)
        except OSError:
            return  # another run may rely on this entry, and on all the later ones
        fcntl.lockf(run.register, fcntl.LOCK_UN, 1, used)
        with contextlib.suppress(OSError):
            excess -= size * _remove(folder, used)


def _remove(folder: Path, used: int) -> bool:
    """Unless it has been used since. `folder` may be the draft of a run that was killed."""
    lock = _lock(folder, fcntl.LOCK_NB)
    try:
        if int(folder.stat().st_mtime) != used:
            return False
        draft = folder.with_suffix(".draft")
        if folder != draft:
            shutil.rmtree(draft, ignore_errors=True)
            folder.rename(draft)
        shutil.rmtree(draft)
        return True
    finally:
        _unlock(folder, lock)


def _entries(root: Path) -> Iterator[tuple[int, int, Path]]:
    """Each one's last use and size. Anything else in `root` may be the user's, and is left out."""
    for mark in root.glob(f"*{_SHELF_MARK}"):
        for folder in mark.with_suffix("").glob("*"):
            if _ENTRY.fullmatch(folder.name):
                with contextlib.suppress(OSError):  # another run has just removed it
                    files = [f"{at}/{name}" for at, _, names in os.walk(folder) for name in names]
                    size = sum(os.lstat(path).st_size for path in (str(folder), *files))
                    yield int(folder.stat().st_mtime), size, folder


def _lock(entry: Path, flags: int = 0) -> int:
    """Lock the entry. Holders delete the lock file, so one won on a deleted file is void."""
    while True:
        lock = os.open(entry.with_suffix(".lock"), os.O_CREAT | os.O_RDWR, 0o644)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | flags)
            if os.fstat(lock).st_nlink:
                return lock
        except OSError:
            os.close(lock)
            raise
        os.close(lock)


def _unlock(entry: Path, lock: int) -> None:
    entry.with_suffix(".lock").unlink(missing_ok=True)
    os.close(lock)


def _unwritable(error: OSError) -> JudgeError:
    return JudgeError(
        f"Cannot write to the build cache in {cache_root()} ({error.strerror}); "
        "set JUDGE_CACHE to a folder with room that you can write to."
    )
