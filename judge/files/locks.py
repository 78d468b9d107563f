"""File locks between threads and processes. The kernel releases a lock if its holder dies."""

import contextlib
import errno
import os
import threading
from collections.abc import Iterator
from concurrent import futures
from pathlib import Path

import portalocker
from portalocker import LockFlags

_LOOK_SECONDS = 0.05  # between looks at whether to stop waiting


class LockBusyError(Exception):
    """Someone else holds the lock, and the caller chose not to wait, or to stop waiting."""


class NoLocksError(OSError):
    """The file system has no locks, as on some clusters."""


def lock(descriptor: int, *, exclusive: bool = True, wait: bool | threading.Event = True) -> None:
    """Lock an open file until it is closed.

    If `wait` is an event, this waits until the lock is free or the event is set. After
    LockBusyError, close the file: it may still get the lock.
    """
    flags = LockFlags.EXCLUSIVE if exclusive else LockFlags.SHARED
    try:
        portalocker.lock(descriptor, flags if wait is True else flags | LockFlags.NON_BLOCKING)
    except portalocker.AlreadyLocked:
        if isinstance(wait, bool) or wait.is_set():
            raise LockBusyError from None
        _wait_for_lock(descriptor, exclusive, wait)
    except portalocker.LockException as error:
        raise NoLocksError(errno.ENOLCK, "the file system has no locks") from error


def _wait_for_lock(descriptor: int, exclusive: bool, give_up: threading.Event) -> None:
    """Polling would keep the GIL busy. So a thread sleeps on a copy, which shares the lock."""
    copy, taken = os.dup(descriptor), futures.Future[None]()

    def take() -> None:
        try:
            with open(copy, "rb", buffering=0):
                lock(copy, exclusive=exclusive)
            taken.set_result(None)
        except OSError as error:
            taken.set_exception(error)

    threading.Thread(target=take, daemon=True).start()
    while not futures.wait([taken], _LOOK_SECONDS).done:
        if give_up.is_set():
            raise LockBusyError
    taken.result()


@contextlib.contextmanager
def locked(path: Path, *, wait: bool | threading.Event = True) -> Iterator[None]:
    """Hold an exclusive lock on `path`. The file exists only while it is held."""
    while True:
        with open(path, "ab") as file:
            lock(file.fileno(), wait=wait)
            if not os.fstat(file.fileno()).st_nlink:
                continue  # the last holder deleted this file, so others may lock a new one
            try:
                yield
            finally:
                path.unlink(missing_ok=True)
            return
