"""Running a tool so that it and its children end when the judge no longer needs them."""

import contextlib
import os
import resource
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.sandbox import apply
from judge.sandbox.policy import Policy, sandbox_spec

_LOOK_SECONDS = 0.03  # between looks at whether to stop a tool


class CancelledError(Exception):
    """The run that needed this tool has ended."""


@dataclass(frozen=True)
class ToolRun:
    status: int | None  # None: it ran out of time
    output: str
    cpu_seconds: float = 0  # of the tool and the children that it waited for
    peak_bytes: int = 0  # the most memory that one of them held


def run_tool(
    command: Sequence[str | Path],
    *,
    cwd: Path | None = None,
    env: Mapping[str, str] | None = None,
    timeout: float = 600,
    output_limit: int = 1 << 20,
    cancel: threading.Event | None = None,
    policy: Policy | None = None,
) -> ToolRun:
    """Run `command` in a process group of its own, with both output streams joined.

    With a `policy` it runs in the sandbox, and must be named by its path.
    """
    with tempfile.TemporaryFile() as log, sandbox_spec(policy) as spec:
        if spec.text != apply.NO_SANDBOX:
            command = [sys.executable, "-I", "-S", apply.__file__, spec.text, *command]
        tool = subprocess.Popen(
            command,
            cwd=cwd,
            env={**(os.environ if env is None else env), "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=spec.descriptors,
            start_new_session=True,
        )
        try:
            in_time = _await_exit(tool.pid, time.monotonic() + timeout, cancel)
        finally:
            usage = kill_group(tool)
        log.seek(0)
        output = log.read(output_limit).decode(errors="replace")
    assert usage is not None
    status = tool.returncode if in_time else None
    peak = usage.ru_maxrss << 10
    # A child's peak starts at its parent's. If it may be ours, count the pages that it touched.
    if usage.ru_maxrss <= resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peak = min(peak, usage.ru_minflt * resource.getpagesize())
    return ToolRun(status, output, usage.ru_utime + usage.ru_stime, peak)


def kill_group(leader: "subprocess.Popen[bytes]") -> resource.struct_rusage | None:
    """End a session leader and everything in its process group. Returns what the leader used."""
    if leader.returncode is not None:  # once reaped, its number may belong to someone else
        return None
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader.pid, signal.SIGKILL)
    try:
        _, status, usage = os.wait4(leader.pid, 0)
    except ChildProcessError:  # another thread has just waited for it
        leader.wait()
        return None
    leader.returncode = os.waitstatus_to_exitcode(status)
    return usage


def has_exited(pid: int) -> bool:
    """Whether a child has ended. It is left unreaped, so that its group can still be killed."""
    return os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT) is not None


def _await_exit(pid: int, deadline: float, cancel: threading.Event | None) -> bool:
    """A thread sleeps until the exit, because polling would keep the GIL busy."""
    ended = threading.Event()

    def wait() -> None:
        with contextlib.suppress(ChildProcessError):
            os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        ended.set()

    threading.Thread(target=wait, daemon=True).start()
    while not ended.wait(_LOOK_SECONDS):
        if cancel is not None and cancel.is_set():
            raise CancelledError
        if time.monotonic() > deadline:
            return False
    return True
