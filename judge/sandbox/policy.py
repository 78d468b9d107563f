"""What one sandboxed process may do, and the SandboxSpec that enforces it."""

import contextlib
import os
import platform
import resource
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import cache_root
from judge.sandbox import landlock, seccomp
from judge.sandbox.apply import NO_SANDBOX, REFUSED, encode_spec
from judge.sandbox.isolation import SWITCH, probe_isolation
from judge.sandbox.paths import PACKAGE, system_paths

FILE_BYTES = 256 << 20
OPEN_FILES = 1024

_HARMLESS_DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")


@dataclass(frozen=True)
class Access:
    """What a process needs beyond the system's libraries and its scratch folder."""

    readable: tuple[Path, ...] = ()  # files and folders; programs among them may be run
    devices: tuple[Path, ...] = ()
    children: bool = False  # whether it may start other processes
    writable: tuple[Path, ...] = ()  # folders that it owns, as it does its scratch folder

    def __or__(self, other: "Access") -> "Access":
        return Access(
            self.readable + other.readable,
            self.devices + other.devices,
            self.children or other.children,
            self.writable + other.writable,
        )


@dataclass(frozen=True)
class Policy:
    scratch: Path
    access: Access
    address_space: int | None = None  # bytes; a GPU's driver reserves too many to allow a limit
    cpu_seconds: int | None = None  # also ends a process whose judge was killed


@dataclass(frozen=True)
class SandboxSpec:
    text: str = NO_SANDBOX  # for apply.Sandbox, in the child
    descriptors: tuple[int, ...] = ()  # which the child must inherit


@contextlib.contextmanager
def sandbox_spec(policy: Policy | None) -> Iterator[SandboxSpec]:
    """The spec for one child, which must start and end inside the block."""
    if policy is None or (isolation := probe_isolation()).level == "off":
        yield SandboxSpec()
        return
    program = b""
    if isolation.seccomp:
        program = seccomp.build_filter(
            platform.machine(),
            children=policy.access.children,
            signals_scoped=isolation.landlock >= landlock.SCOPES_SIGNALS,
        )
    if not isolation.landlock:
        yield SandboxSpec(encode_spec(-1, 0, 0, program, _limits(policy)))
        return
    with contextlib.ExitStack() as stack:
        try:
            rules = landlock.Ruleset(isolation.landlock, _hidden())
            stack.callback(rules.close)
            rules.grant(dict.fromkeys([*system_paths(), *policy.access.readable]), landlock.READ)
            rules.grant([*_HARMLESS_DEVICES, *policy.access.devices], landlock.USE)
            rules.grant(["/dev"], landlock.LIST)
            rules.grant([policy.scratch, *policy.access.writable], landlock.OWN)
        except OSError as error:
            raise JudgeError(f"{REFUSED} ({error}); {SWITCH}=off runs it without.") from error
        # A GPU's driver names its threads by writing under /proc/self, and fails if it cannot.
        own = landlock.USE & rules.known
        text = encode_spec(rules.descriptor, rules.flags, own, program, _limits(policy))
        yield SandboxSpec(text, (rules.descriptor,))


def holds_private_files(folder: Path) -> bool:
    """Whether it is, or lies above, a folder that no sandboxed process may read."""
    return any(path.resolve().is_relative_to(folder.resolve()) for path in _hidden())


def _hidden() -> list[Path]:
    """Never readable as a whole, even if they are inside a folder that is."""
    answers = [PACKAGE / "catalogue", PACKAGE.parent / "problems", PACKAGE.parent / "solutions"]
    private = [Path(os.path.expanduser("~")), Path(tempfile.gettempdir()), PACKAGE.parent / ".git"]
    return [*answers, *private, cache_root()]


def _limits(policy: Policy) -> dict[int, int]:
    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: FILE_BYTES,
        resource.RLIMIT_NOFILE: OPEN_FILES,
        resource.RLIMIT_AS: policy.address_space,
        resource.RLIMIT_CPU: policy.cpu_seconds,
    }
    return {kind: most for kind, most in limits.items() if most is not None}
