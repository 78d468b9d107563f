"""Findings for a crash, a passed limit, a kernel's fault and a runtime call that failed."""

import math
import re
import signal

from judge.errors import JudgeError
from judge.grading.stage import Failure, host_place
from judge.result import Finding, Kind, Place, Severity, Verdict, error
from judge.result.wording import Phrase, phrase
from judge.runner.protocol import CallReport, Died, FailedCall, Fault
from judge.toolchain.build import Build

# After one of these, every call fails. So a call that returns one is not the cause.
_FAULT_CODES = frozenset({700, 702, 710, 714, 715, 716, 717, 718, 719, *range(769, 800), 999})
_MEMORY_FAULTS = frozenset({700, 716, 717})
_NO_MEMORY = 2
_PEER_ACCESS_ALREADY_ENABLED = 704  # by an earlier call of solve, and it stays enabled
_CAPTURE_ERRORS = {900: "not_allowed", 901: "invalidated", 904: "unjoined", 906: "default_stream"}
_MOST_THREADS, _MOST_GRID_YZ, _DEFAULT_SHARED = 1024, 65535, 48 << 10
_SIGNALS = {signal.SIGSEGV: "segfault", signal.SIGFPE: "arithmetic", signal.SIGABRT: "abort"}


def describe_death(death: Died, build: Build, *, on_gpu: bool) -> Failure:
    at, number = host_place(build, death.frames), int(death.number)
    match death.how:
        case "time":
            variant = "solve" if on_gpu else "host"
            found = error(Kind.TIME_LIMIT, variant, at, seconds=death.number)
            return Failure.of(Verdict.TIME_LIMIT, found)
        case "calls":
            return Failure.of(Verdict.TIME_LIMIT, error(Kind.BUDGET, "calls", at, count=number))
        case "signal":
            return _describe_signal(death, at, on_gpu=on_gpu)
        case "memory":
            found = error(
                Kind.MEMORY_LIMIT,
                "python" if build.source.language == "python" else "host",
                at,
                gib=number >> 30,
            )
        case "output":
            found = error(Kind.OUTPUT_LIMIT, "printed", at, mib=number >> 20)
        case "tasks":
            found = error(Kind.TASK_LIMIT, "host", at, count=number)
        case "disk":
            found = error(Kind.DISK_LIMIT, "written", at, gib=number >> 30)
        case "exit":
            found = error(Kind.EXIT, "called", at, status=number)
        case "garbled":
            found = error(Kind.CRASH, "garbled", at)
    return Failure.of(Verdict.RUNTIME_ERROR, found)


def _describe_signal(death: Died, at: Place, *, on_gpu: bool) -> Failure:
    number = int(death.number)
    if number == signal.SIGKILL:
        raise JudgeError("Something outside killed the worker; the machine may be out of memory.")
    if death.on_device:
        variant = "argument" if death.buffer else "allocation"
        found = error(Kind.DEVICE_POINTER, variant, at, buffer=death.buffer)
        return Failure.of(Verdict.MEMORY_ERROR, found)
    if death.in_runtime and not on_gpu:
        raise JudgeError(
            "The simulator crashed on this submission. Please report it with the file."
        )
    variant = next((name for known, name in _SIGNALS.items() if known == number), "signal")
    found = error(Kind.CRASH, variant, at, signal=signal.strsignal(number) or number)
    return Failure.of(Verdict.RUNTIME_ERROR, found)


def describe_fault(fault: Fault) -> Failure:
    if fault.code in _MEMORY_FAULTS:
        return Failure.of(
            Verdict.MEMORY_ERROR, error(Kind.DEVICE_FAULT, "memory", error=fault.error)
        )
    variant = "musa" if fault.error.startswith("musa") else "other"
    return Failure.of(Verdict.RUNTIME_ERROR, error(Kind.DEVICE_FAULT, variant, error=fault.error))


def failed_calls(report: CallReport) -> list[FailedCall]:
    """Those that failed for a reason of their own, and not because a kernel had faulted."""
    blameless = {*_FAULT_CODES, _PEER_ACCESS_ALREADY_ENABLED}
    return [call for call in report.failures if call.code not in blameless]


def is_empty_launch(call: FailedCall) -> bool:
    return 0 in (call.grid or ())


def describe_call(call: FailedCall, build: Build, severity: Severity = Severity.ERROR) -> Finding:
    at = host_place(build, call.frames)
    if call.grid:
        sides = (call.grid, call.block)
        launch = ", ".join(str(side[0]) if side[1:] == (1, 1) else str(side) for side in sides)
        parameters = {"launch": launch, "error": call.error, "hint": _launch_hint(call, call.grid)}
        variant = "empty" if is_empty_launch(call) else "refused"
        return Finding.of(severity, Kind.FAILED_LAUNCH, variant, parameters, at)
    if call.buffer is not None:
        return Finding.of(severity, Kind.BAD_FREE, "of_argument", {"buffer": call.buffer}, at)
    named = {"function": call.function, "error": call.error}
    if call.bytes is not None and call.code == _NO_MEMORY:
        sized = {**named, "bytes": call.bytes, "cap": call.cap}
        return Finding.of(severity, Kind.FAILED_CALL, "allocation", sized, at)
    if hint := _capture_hint(call):
        subject = phrase("failed.named" if call.function else "failed.unnamed", **named)
        captured = {"call": subject, "error": call.error, "hint": hint}
        return Finding.of(severity, Kind.FAILED_CALL, "in_capture", captured, at)
    return Finding.of(
        severity, Kind.FAILED_CALL, "named" if call.function else "unnamed", named, at
    )


def _launch_hint(call: FailedCall, grid: tuple[int, int, int]) -> Phrase:
    if hint := _capture_hint(call):
        return hint
    if math.prod(call.block) > _MOST_THREADS:
        return phrase("launch_hint.threads", most=_MOST_THREADS)
    if max(grid[1:]) > _MOST_GRID_YZ:
        return phrase("launch_hint.grid", most=_MOST_GRID_YZ)
    if call.shared > _DEFAULT_SHARED:
        return phrase("launch_hint.shared", bytes=call.shared)
    return phrase("launch_hint.other")


def _capture_hint(call: FailedCall) -> Phrase | None:
    if (hint := _CAPTURE_ERRORS.get(call.code)) is None:
        return None
    if hint != "invalidated" and re.fullmatch(r"[a-z]+Mem(cpy|set)(2D)?", call.function or ""):
        hint = "blocking"
    return phrase(f"capture_hint.{hint}", function=call.function)
