"""Landlock rulesets: which files a sandboxed process may open."""

import contextlib
import functools
import os
import re
import stat
import struct
from collections.abc import Collection, Iterable
from pathlib import Path

from judge.sandbox.apply import add_rule, system_call

SCOPES_SIGNALS = 6  # the first ABI that keeps signals inside the sandbox

_CREATE_RULESET, _ASK_VERSION = 444, 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER = 1, 1 << 1, 1 << 2, 1 << 3
_MAKE_CHARACTER_DEVICE, _MAKE_BLOCK_DEVICE = 1 << 6, 1 << 11
_TRUNCATE, _DEVICE_IOCTL = 1 << 14, 1 << 15
_ON_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE | _DEVICE_IOCTL
_RIGHTS_BY_ABI = {1: 13, 2: 14, 3: 15, 4: 15}  # how many there are; later ABIs have 16 or more
_MOUNTS = Path("/proc/self/mountinfo")

LIST = _READ_FOLDER
READ = _EXECUTE | _READ_FILE | _READ_FOLDER
USE = READ | _ON_FILES  # read and write existing files, but not create or remove any
OWN = ~(_MAKE_CHARACTER_DEVICE | _MAKE_BLOCK_DEVICE)


@functools.cache
def abi() -> int:
    """0 if the kernel lacks Landlock, has it disabled, or a container's filter hides it."""
    try:
        return system_call(_CREATE_RULESET, 0, 0, _ASK_VERSION)
    except OSError:
        return 0


class Ruleset:
    """Denies every file until it is granted. Granting a folder leaves out `hidden` inside it."""

    def __init__(self, version: int, hidden: Collection[Path]) -> None:
        self.known = (1 << _RIGHTS_BY_ABI.get(version, 16)) - 1
        self.flags = 1 << 3 if version >= 8 else 0  # restrict threads that are already running
        tcp = 0b11 if version >= 4 else 0  # bind and connect
        scopes = 0b11 if version >= SCOPES_SIGNALS else 0  # abstract sockets and signals
        handled = struct.pack("QQQ", self.known, tcp, scopes)
        self.descriptor = system_call(_CREATE_RULESET, handled, len(handled), 0)
        self._hidden = {os.path.realpath(path) for path in hidden if os.path.exists(path)}
        self._above = {str(parent) for path in self._hidden for parent in Path(path).parents}
        self._held: list[int] = []

    def close(self) -> None:
        """Only once the sandboxed process has ended."""
        for descriptor in (self.descriptor, *self._held):
            os.close(descriptor)

    def grant(self, paths: Iterable[str | Path], rights: int) -> None:
        """Paths that do not exist are skipped."""
        for path in paths:
            try:
                descriptor = os.open(path, os.O_PATH)
            except OSError:
                continue
            try:
                self._grant(descriptor, rights)
            finally:
                os.close(descriptor)

    def _grant(self, descriptor: int, rights: int) -> None:
        real = os.readlink(f"/proc/self/fd/{descriptor}")
        if real in self._hidden:
            return
        if real in self._above and rights != LIST:
            # A rule covers all that is below it, so grant each entry apart. A link needs no rule.
            with contextlib.suppress(OSError), os.scandir(real) as entries:
                self.grant([entry.path for entry in entries if not entry.is_symlink()], rights)
            rights = LIST
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _ON_FILES
        if rights:
            add_rule(self.descriptor, descriptor, rights & self.known)
            if os.fstat(descriptor).st_dev in _9p_devices():
                self._held.append(os.dup(descriptor))


@functools.cache
def _9p_devices() -> frozenset[int]:
    """A rule is tied to an inode, and 9p keeps one only while its file is open.

    WSL mounts Windows' drives with 9p.
    """
    mounts = re.findall(rb"^\d+ \d+ (\d+):(\d+) .* - 9p ", _MOUNTS.read_bytes(), re.M)
    return frozenset(os.makedev(int(major), int(minor)) for major, minor in mounts)
