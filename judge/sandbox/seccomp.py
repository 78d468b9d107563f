"""The seccomp filter, which refuses the system calls that Landlock does not cover."""

import errno
import fcntl
import functools
import os
import platform
import struct
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from judge.sandbox import syscalls
from judge.sandbox.apply import OWN_PID, SECCOMP_CALL, system_call

_ALLOW = 0x7FFF0000
_IGNORE = 0x00050000  # return 0 and do nothing
_REFUSE = _IGNORE | errno.EPERM
_ABSENT = _IGNORE | errno.ENOSYS  # the C library then uses an older call

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
_NUMBER_AT, _ARCHITECTURE_AT, _ARGUMENTS_AT = 0, 4, 16

_SELF = int.from_bytes(OWN_PID, "little")
_CLONE_THREAD, _CLONE_PARENT, _CLONE_NAMESPACES = 0x10000, 0x8000, 0x7E020000
_SOCKET_TYPE, _STREAM, _SEQUENCED = 0xF, 1, 5
_SET_DUMPABLE, _SET_OWNER_EXTENDED = 4, 15
_FILE_ATTRIBUTE_IOCTLS = (0x40086602, 0x401C5820)  # FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR
_OWNER_IOCTLS = (0x8901, 0x8902)  # FIOSETOWN, SIOCSPGRP

_NETWORK = "socket connect bind"
_LEAVING_THE_GROUP = "setsid setpgid unshare setns"
_SPYING = "ptrace process_vm_readv process_vm_writev syslog inotify_add_watch fanotify_mark"
_KERNEL_PROGRAMS = "bpf perf_event_open userfaultfd"
_OUTLIVING = (
    "shmget shmat shmctl semget semop semtimedop semctl msgget msgsnd msgrcv msgctl "
    "mq_open mq_unlink add_key request_key keyctl"
)
# Linkers and libraries make these calls without needing them, but some stop if they fail.
_METADATA = (
    "chmod fchmod fchmodat chown fchown lchown fchownat utime utimes futimesat utimensat "
    "setxattr lsetxattr fsetxattr removexattr lremovexattr fremovexattr"
)
_SCHEDULING = "sched_setaffinity sched_setscheduler sched_setparam sched_setattr"


@dataclass(frozen=True)
class _Rule:
    """Gives `matched` if the argument's masked low half is among `values`, else `otherwise`."""

    calls: str
    otherwise: int
    argument: int = 0
    values: Sequence[int] = ()
    matched: int = _ALLOW
    mask: int = 0xFFFFFFFF


@functools.cache
def available() -> bool:
    if platform.machine() not in SECCOMP_CALL or sys.maxsize < 1 << 32:
        return False
    try:
        ask_about_action = 2
        system_call(SECCOMP_CALL[platform.machine()], ask_about_action, 0, struct.pack("I", _ALLOW))
    except OSError:
        return False
    return True


@functools.cache
def build_filter(machine: str, *, children: bool, signals_scoped: bool) -> bytes:
    """A classic BPF program. apply.py replaces OWN_PID in it."""
    program = [
        _step(_LOAD, _ARCHITECTURE_AT),
        _step(_IF_EQUAL, syscalls.AUDIT_ARCHITECTURES[machine], 1, 0),
        _step(_RETURN, _ABSENT),
        _step(_LOAD, _NUMBER_AT),
    ]
    for rule in _rules(children, signals_scoped):
        body = _decide(rule)
        for name in rule.calls.split():
            if (number := syscalls.number(name, machine)) is not None:
                program += [_step(_IF_EQUAL, number, 0, len(body)), *body]
    # Newer calls are absent unless named above. That covers io_uring, clone3, pidfds, x32's
    # numbers, and whatever a later kernel adds.
    program += [_step(_IF_AT_LEAST, syscalls.FIRST_SHARED, 0, 1), _step(_RETURN, _ABSENT)]
    return b"".join([*program, _step(_RETURN, _ALLOW)])


def _rules(children: bool, signals_scoped: bool) -> Iterator[_Rule]:
    # First, because a GPU's driver makes these two calls while it is timed.
    yield _Rule("ioctl", _ALLOW, 1, (*_FILE_ATTRIBUTE_IOCTLS, *_OWNER_IOCTLS), _REFUSE)
    yield _Rule("fcntl", _ALLOW, 1, (fcntl.F_SETOWN, _SET_OWNER_EXTENDED), _REFUSE)
    for calls in (_NETWORK, _LEAVING_THE_GROUP, _SPYING, _KERNEL_PROGRAMS, _OUTLIVING):
        yield _Rule(calls, _REFUSE)
    # One of a pair of datagram sockets could send to any address.
    yield _Rule("socketpair", _REFUSE, 1, (_STREAM, _SEQUENCED), mask=_SOCKET_TYPE)
    yield _Rule(f"{_METADATA} setpriority ioprio_set", _IGNORE)
    yield _Rule(_SCHEDULING, _IGNORE, 0, (0,))
    yield _Rule("prlimit64", _REFUSE, 0, (0,))
    # These would hide from the judge how much has been written.
    yield _Rule("prctl", _ALLOW, 0, (_SET_DUMPABLE,), _REFUSE)
    yield _Rule("fallocate", _IGNORE | errno.EOPNOTSUPP)
    # Before its third ABI, Landlock lets a process empty a file that it may not write.
    yield _Rule("truncate", _REFUSE)
    emptying, mode = (os.O_TRUNC, os.O_TRUNC | os.O_ACCMODE), os.O_TRUNC | os.O_ACCMODE
    yield _Rule("open", _ALLOW, 1, emptying, _REFUSE, mode)
    yield _Rule("openat", _ALLOW, 2, emptying, _REFUSE, mode)
    if children:
        yield _Rule("clone", _REFUSE, 0, (0,), mask=_CLONE_PARENT | _CLONE_NAMESPACES)
    else:
        yield _Rule("clone", _REFUSE, 0, (_CLONE_THREAD,), mask=_CLONE_THREAD)
        yield _Rule("fork vfork execve execveat", _REFUSE)
    if not signals_scoped:
        yield _Rule("kill", _REFUSE, 0, (0, _SELF))
        yield _Rule("tkill tgkill rt_sigqueueinfo rt_tgsigqueueinfo", _REFUSE, 0, (_SELF,))
    yield _Rule(" ".join(syscalls.SHARED), _ALLOW)


def _decide(rule: _Rule) -> list[bytes]:
    if not rule.values:
        return [_step(_RETURN, rule.otherwise)]
    count = len(rule.values)
    return [
        _step(_LOAD, _ARGUMENTS_AT + 8 * rule.argument),
        _step(_AND, rule.mask),
        *(_step(_IF_EQUAL, value, count - index, 0) for index, value in enumerate(rule.values)),
        _step(_RETURN, rule.otherwise),
        _step(_RETURN, rule.matched),
    ]


def _step(operation: int, constant: int, skip_if_so: int = 0, skip_if_not: int = 0) -> bytes:
    return struct.pack("<HBBI", operation, skip_if_so, skip_if_not, constant)
