"""Limits that rlimits cannot set. The judge enforces them by watching the worker from outside.

RLIMIT_NPROC counts all of a user's processes and ignores root. RLIMIT_FSIZE limits only one file.
"""

import contextlib
import os
from dataclasses import dataclass
from pathlib import Path

MOST_TASKS = 512 + 2 * (os.cpu_count() or 1)  # threads and processes together
WRITTEN_BYTES = 1 << 30  # in total, while a worker lives
_PAGE = os.sysconf("SC_PAGE_SIZE")


@dataclass(frozen=True)
class Footprint:
    tasks: int
    written: int  # to any file, even one that is deleted or in memory
    resident_in_children: int

    @classmethod
    def of(cls, leader: int, *, children: bool) -> "Footprint":
        tasks = written = resident = 0
        for pid in _group(leader) if children else [leader]:
            with contextlib.suppress(OSError):  # it has ended, or the kernel keeps no such count
                fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
                tasks += int(fields[17])
                resident += int(fields[21]) * _PAGE if pid != leader else 0
                words = Path(f"/proc/{pid}/io").read_text().split()
                counts = dict(zip(words[::2], map(int, words[1::2]), strict=True))
                written += max(counts.get("wchar:", 0), counts.get("write_bytes:", 0))
        return cls(tasks, written, resident)

    def excess(self, memory: int) -> tuple[str, int] | None:
        """The limit that is exceeded, and its size. `memory` is what the children may hold."""
        caps = (
            ("tasks", self.tasks, MOST_TASKS),
            ("disk", self.written, WRITTEN_BYTES),
            ("memory", self.resident_in_children, memory),
        )
        return next(((name, most) for name, used, most in caps if used > most), None)


def _group(leader: int) -> list[int]:
    members = []
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if os.getpgid(int(name)) == leader:
                members.append(int(name))
    return members
