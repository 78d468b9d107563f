"""File locks between threads and processes. The kernel releases a lock if its holder dies."""

import contextlib
import errno
import os
import threading
from collections.abc import Iterator
from pathlib import Path

import portalocker
from portalocker import LockFlags

_POLL_SECONDS = 0.002


class LockBusyError(Exception):
    """Someone else holds the lock, and the caller chose not to wait, or to stop waiting."""


class NoLocksError(OSError):
    """The file system has no locks, as on some clusters."""


def lock(descriptor: int, *, exclusive: bool = True, wait: bool | threading.Event = True) -> None:
    """Lock an open file until it is closed.

    If `wait` is an event, this waits until the lock is free or the event is set.
    """
    flags = LockFlags.EXCLUSIVE if exclusive else LockFlags.SHARED
    while True:
        try:
            portalocker.lock(descriptor, flags if wait is True else flags | LockFlags.NON_BLOCKING)
            return
        except portalocker.AlreadyLocked:
            if isinstance(wait, bool) or wait.wait(_POLL_SECONDS):
                raise LockBusyError from None
        except portalocker.LockException as error:
            raise NoLocksError(errno.ENOLCK, "the file system has no locks") from error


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
