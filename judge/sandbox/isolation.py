"""Which parts of the sandbox this machine supports."""

import os

from judge.errors import UsageError
from judge.i18n import recorded
from judge.result import Isolation
from judge.sandbox import landlock, seccomp

SWITCH = "JUDGE_CONFINE"


def isolation_from(landlock_abi: int, has_seccomp: bool) -> Isolation:
    """Any version of Landlock is enough, because seccomp covers what the older ones lack."""
    levels = ("none", "partial", "full")
    return Isolation(levels[bool(landlock_abi) + has_seccomp], landlock_abi, has_seccomp)


def describe_isolation(isolation: Isolation) -> str:
    if isolation.level == "off":
        return recorded(
            "Submissions run without a sandbox, because {switch} is off.", switch=SWITCH
        )
    if isolation.complete:
        return recorded(
            "Submissions run in a sandbox of Landlock (ABI {landlock}) and seccomp.",
            landlock=isolation.landlock,
        )
    gaps = []
    if not isolation.landlock:
        gaps.append(
            recorded(
                "Landlock (Linux 5.13 or later, with landlock among its security modules), so "
                "submissions can read and write whatever you can"
            )
        )
    if not isolation.seccomp:
        gaps.append(
            recorded(
                "seccomp filters (on x86-64 or aarch64), so submissions can use the network "
                "and leave processes behind"
            )
        )
    if len(gaps) == 2:
        return recorded("This machine lacks {first}; and {second}.", first=gaps[0], second=gaps[1])
    return recorded("This machine lacks {gap}.", gap="".join(gaps))


def probe_isolation() -> Isolation:
    """The isolation that every compiler and worker gets. If one cannot get it, it does not run."""
    setting = os.environ.get(SWITCH, "").strip().lower() or "on"
    if setting not in ("on", "off"):
        raise UsageError(f"{SWITCH} must be on or off, not {os.environ[SWITCH]}.")
    if setting == "off":
        return Isolation("off")
    return isolation_from(landlock.abi(), seccomp.available())
