"""The child's side of the sandbox: applying a SandboxSpec to this process.

As a script, `apply.py SPEC COMMAND...` enters the sandbox and then runs the command. Every compile
waits for that, so this file imports as little as it can.
"""

import ctypes
import os
import resource
import sys

ADD_RULE, RESTRICT_SELF = 445, 446  # Landlock's calls, the same on every processor
SECCOMP_CALL = {"x86_64": 317, "aarch64": 277}
OWN_PID = b"PID?"  # in a filter, this is replaced by the id of the process that installs it
NO_SANDBOX = "-"
REFUSED = "The judge could not put this process in a sandbox"

_PATH_BENEATH = 1
_NO_NEW_PRIVILEGES = 38
_SET_FILTER, _ON_EVERY_THREAD, _KEEP_SPECULATION = 1, 1, 4
_CAPABILITY_VERSION, _DAC_OVERRIDE = 0x20080522, 1 << 1
_SIGPIPE, _SIGXFSZ = 13, 25

_libc = ctypes.CDLL(None, use_errno=True)


def system_call(number: int, *arguments: object) -> int:
    widened = (ctypes.c_long(a) if isinstance(a, int) else a for a in (number, *arguments))
    return _checked(_libc.syscall(*widened))


def add_rule(ruleset: int, descriptor: int, rights: int) -> None:
    rule = rights.to_bytes(8, sys.byteorder) + descriptor.to_bytes(4, sys.byteorder)
    system_call(ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)


def encode_spec(
    ruleset: int, flags: int, own_rights: int, program: bytes, limits: dict[int, int]
) -> str:
    """`ruleset` is -1 and `program` is empty where the kernel lacks that mechanism."""
    numbers = [ruleset, flags, own_rights, *(part for limit in limits.items() for part in limit)]
    return ",".join([program.hex(), *map(str, numbers)])


class Sandbox:
    """It is applied in two steps, because a GPU's driver has to start between them.

    Landlock restricts only one thread and those that it starts later, so it must come before the
    driver's threads. A seccomp filter can restrict running threads, so it is added after the driver
    has made its sockets.
    """

    def __init__(self, spec: str) -> None:
        program, *numbers = spec.split(",")
        self._program = b"" if spec == NO_SANDBOX else bytes.fromhex(program)
        self._numbers = [int(number) for number in numbers]

    def restrict_files(self) -> None:
        if not self._numbers:
            return
        ruleset, flags, own_rights, *limits = self._numbers
        for kind, most in zip(limits[::2], limits[1::2], strict=True):
            least = min([most, *(old for old in resource.getrlimit(kind)[1:] if old >= 0)])
            resource.setrlimit(kind, (least, least))
        _checked(_libc.prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0))))
        _drop_capabilities()
        if ruleset >= 0:
            # This stays open. The rule is tied to an inode, which /proc could otherwise replace.
            add_rule(ruleset, os.open("/proc/self", os.O_PATH), own_rights)
            system_call(RESTRICT_SELF, ruleset, flags)
            os.close(ruleset)

    def restrict_calls(self) -> None:
        if not self._program:
            return
        code = self._program.replace(OWN_PID, os.getpid().to_bytes(4, sys.byteorder))
        held = ctypes.create_string_buffer(code, len(code))
        program = (ctypes.c_size_t * 2)(len(code) // 8, ctypes.addressof(held))
        # Some kernels slow a filtered process with a speculation guard, which distorts timing.
        flags = _ON_EVERY_THREAD | _KEEP_SPECULATION
        if thread := system_call(SECCOMP_CALL[os.uname().machine], _SET_FILTER, flags, program):
            raise OSError(f"thread {thread} did not accept the seccomp filter")


def _drop_capabilities() -> None:
    """Root keeps only its right to other users' files, and Landlock still restricts that."""
    header, sets = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION, 0), (ctypes.c_uint32 * 6)()
    _checked(_libc.capget(header, sets))
    kept = sets[0] & _DAC_OVERRIDE
    _checked(_libc.capset(header, (ctypes.c_uint32 * 6)(kept, kept)))


def _checked(status: int) -> int:
    if status < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return status


def _run(spec: str, command: list[str]) -> None:
    for ignored_by_python in (_SIGPIPE, _SIGXFSZ):
        _libc.signal(ignored_by_python, None)
    try:
        sandbox = Sandbox(spec)
        sandbox.restrict_files()
        sandbox.restrict_calls()
        os.execv(command[0], command)
    except OSError as error:
        sys.exit(f"{REFUSED} and run {command[0]}: {error}")


if __name__ == "__main__":
    _run(sys.argv[1], sys.argv[2:])
