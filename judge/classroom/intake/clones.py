"""When a git clone says that a file was last changed. The student chose that date."""

import os
import subprocess
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path


def committed(clone: Path, files: Iterable[str]) -> datetime | None:
    """The committer date of the last commit to touch `files`, or None if git cannot say."""
    repository = clone.absolute() / ".git"
    if repository.is_symlink() or not repository.is_dir():
        return None
    # rev-list runs no program that a repository's settings name, and it may fetch nothing.
    command = ["git", f"--git-dir={repository}", "--literal-pathspecs", "-c", "core.fsmonitor="]
    command += ["rev-list", "--max-count=1", "--timestamp", "HEAD", "--", *files]
    environment = {"PATH": os.environ.get("PATH", os.defpath), "GIT_ALLOW_PROTOCOL": ""}
    try:
        run = subprocess.run(
            command,
            cwd=clone,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=30,
            check=True,
        )
        return datetime.fromtimestamp(int(run.stdout.split()[0]), UTC)
    except (OSError, subprocess.SubprocessError, IndexError, ValueError, OverflowError):
        return None
