"""The history of a student's git clone. Students can choose the dates of their commits.

Only commands that run no program from the repository's settings are used, and none may fetch.
"""

import contextlib
import os
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path, PurePosixPath

from judge.files.suffixes import HEADER_SUFFIXES, LANGUAGES
from judge.files.text import SIZE_LIMIT

MOST_LATE_COMMITS = 200
_MOST_BYTES = 64 << 20  # of sources, in one commit
_SUFFIXES = (*LANGUAGES, *HEADER_SUFFIXES)
_MARKERS = ("problems.yaml", "problem.yaml")  # locating.py looks for these
_LINK = b"120000"


class HistoryError(Exception):
    """Git cannot tell what the clone held at some time. The message is for the instructor."""


@dataclass(frozen=True)
class Clone:
    folder: Path

    @classmethod
    def at(cls, folder: Path) -> "Clone | None":
        repository = folder / ".git"
        return cls(folder) if repository.is_dir() and not repository.is_symlink() else None

    def last_change(self, files: Iterable[str], commit: str = "HEAD") -> datetime | None:
        """The date of the last commit, up to `commit`, that changed any of `files`."""
        paths = (f":(literal){file}" for file in files)
        listed = self._git("rev-list", "--max-count=1", "--timestamp", commit, "--", *paths).split()
        return _date(listed[0]) if listed else None

    def commits_from(self, deadline: datetime) -> list[str]:
        """The last commit before the deadline on each merged branch, and all the later ones.

        The newest comes first. Commits that change no source file are skipped.
        """
        options = ("--timestamp", "--parents", "--topo-order", "--full-history")
        sources = (f":(icase)*{suffix}" for suffix in _SUFFIXES)
        chosen: list[str] = []
        wanted: set[bytes] = set()
        for line in self._git("rev-list", *options, "HEAD", "--", *sources).splitlines():
            stamp, commit, *parents = line.split()
            if not chosen or commit in wanted:
                chosen.append(commit.decode())
                wanted.update(parents if _date(stamp) > deadline else ())
        return chosen

    def is_cut_off_after(self, deadline: datetime) -> bool:
        """True for a shallow clone whose history does not go back as far as the deadline."""
        if not (self.folder / ".git/shallow").exists():
            return False
        roots = self._git("rev-list", "--timestamp", "--max-parents=0", "HEAD").splitlines()
        return any(_date(root.split()[0]) > deadline for root in roots)

    def write_sources(self, commit: str, into: Path) -> None:
        """Replace the folder `into` by the source files of a commit."""
        blobs = []
        for entry in self._git("ls-tree", "-r", "-z", "--long", commit).split(b"\0")[:-1]:
            head, _, name = entry.partition(b"\t")
            (mode, kind, blob, size), path = head.split(), PurePosixPath(os.fsdecode(name))
            wanted = path.suffix.lower() in _SUFFIXES or path.name in _MARKERS or mode == _LINK
            plain = not path.is_absolute() and not {"..", "site-packages"} & set(path.parts)
            if kind == b"blob" and wanted and plain and size.isdigit() and int(size) <= SIZE_LIMIT:
                blobs.append((mode == _LINK, path, blob, int(size)))
        if sum(size for *_, size in blobs) > _MOST_BYTES:
            raise HistoryError(f"Commit {commit[:7]} has over {_MOST_BYTES >> 20} MiB of sources.")
        blobs.sort()  # links come last, so that no file is written through one
        contents = self._git("cat-file", "--batch", given=b"".join(b[2] + b"\n" for b in blobs))
        shutil.rmtree(into, ignore_errors=True)
        end = -1
        for is_link, path, _, length in blobs:
            start = contents.index(b"\n", end + 1) + 1
            end = start + length
            _write(into, path, contents[start:end], is_link)

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        repository = self.folder.absolute() / ".git"
        try:
            return subprocess.run(
                ["git", f"--git-dir={repository}", "-c", "core.fsmonitor=", *arguments],
                cwd=self.folder,
                env={"PATH": os.environ.get("PATH", os.defpath), "GIT_ALLOW_PROTOCOL": ""},
                input=given,
                capture_output=True,
                timeout=30,
                check=True,
            ).stdout
        except FileNotFoundError:
            raise HistoryError("This is a git clone, but git is not installed.") from None
        except (OSError, subprocess.SubprocessError):
            raise HistoryError("Git finds no commit in this clone, or cannot read it.") from None


def _write(top: Path, name: PurePosixPath, content: bytes, is_link: bool) -> None:
    path = top / name
    if is_link and any(os.path.islink(top / parent) for parent in name.parents):
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if is_link:
            with contextlib.suppress(ValueError):  # its target has a zero byte
                path.symlink_to(os.fsdecode(content))
        else:
            path.write_bytes(content)
    except OSError as error:
        raise HistoryError(f"Cannot copy {name} out of a commit: {error.strerror}.") from None


def _date(stamp: bytes) -> datetime:
    try:
        return datetime.fromtimestamp(int(stamp), UTC)
    except (ValueError, OverflowError, OSError):
        raise HistoryError("A commit has an impossible date.") from None
