"""Putting into words a crash, a limit passed, a kernel's fault and a runtime call that failed."""

import os
import signal

from judge.errors import JudgeError
from judge.grading.failure import Failure
from judge.result import Finding, Verdict
from judge.runner.worker.executor import Message
from judge.toolchain.build import Build
from judge.toolchain.symbols import source_lines

# After one of these every call fails, so a call that returns one is not the cause.
FAULT_CODES = frozenset({700, 702, 710, 714, 715, 716, 717, 718, 719, *range(769, 800), 999})
_MEMORY_FAULTS = frozenset({700, 716, 717})
_NO_MEMORY = 2
_MOST_THREADS, _MOST_GRID_YZ = 1024, 65535
_UNKNOWN_FAULT = "A MUSA GPU reports a bad address this way too. Check every pointer and index."

_SIGNALS = {
    signal.SIGSEGV: (
        "a segmentation fault",
        "Look for a null or dangling pointer, or a huge array.",
    ),
    signal.SIGFPE: ("an arithmetic fault", "Look for an integer division by zero."),
    signal.SIGABRT: ("an abort", "Look for a failed assert or an exception that nothing caught."),
}


def describe_death(death: Message, build: Build, *, on_gpu: bool) -> Failure:
    how, number = death["died"], death.get("number", 0)
    verdict, advice = Verdict.RUNTIME_ERROR, None
    if how == "time":
        verdict, kind = Verdict.TIME_LIMIT, "time_limit"
        where = "solve" if on_gpu else "The host code of solve"
        message = f"{where} was still running after {number:.0f} seconds."
        advice = "Look for a loop whose condition never turns false."
    elif how == "calls":
        verdict, kind = Verdict.TIME_LIMIT, "budget"
        message = f"solve was still running after {number:,} launches, copies and fills."
        advice = "Let one call handle many elements."
    elif how == "memory":
        kind, message = "memory_limit", f"solve took over {number >> 30} GiB of host memory."
        advice = "Check the sizes that it passes to malloc, new and std::vector."
    elif how == "output":
        kind, message = "output_limit", f"The submission printed more than {number >> 20} MiB."
        advice = "Remove the printing, or let only one thread do it."
    elif how == "tasks":
        kind, message = "task_limit", f"solve started over {number} host threads or processes."
        advice = "The parallel work belongs in a kernel."
    elif how == "disk":
        kind, message = "disk_limit", f"The submission wrote more than {number >> 30} GiB to files."
        advice = "Remove the writing: the judge reads only solve's outputs."
    elif how == "exit":
        kind, message = "exit", f"The submission called exit({number}) before solve returned."
        advice = "solve must return: the judge reads its outputs afterwards, and calls it again."
    elif how == "garbled":
        kind, message = "crash", "The submission wrote to a file descriptor of the judge's."
    elif number == signal.SIGKILL:
        raise JudgeError("Something outside killed the worker; the machine may be out of memory.")
    elif death.get("on_device"):
        verdict, kind = Verdict.MEMORY_ERROR, "device_pointer"
        what = death["buffer"] or "memory from cudaMalloc"
        message = f"Host code read or wrote {what}, which is device memory."
        advice = "Only kernels may dereference a device pointer. On the host, use cudaMemcpy."
    elif death.get("in_runtime") and not on_gpu:
        raise JudgeError(
            "The simulator crashed on this submission. Please report it with the file."
        )
    else:
        called, advice = _SIGNALS.get(number, (signal.strsignal(number) or "a signal", None))
        kind, message = "crash", f"The host code crashed with {called}."
    place = host_place(build, death.get("frames", []), innermost=True)
    return Failure(verdict, (Finding(kind, "error", message, advice, *place),))


def describe_fault(fault: Message) -> Failure:
    message = f"A kernel stopped with {fault['error']}."
    if fault["code"] in _MEMORY_FAULTS:
        advice = "Check that every index stays inside its array, in the last block too."
        return Failure.of(Verdict.MEMORY_ERROR, "device_fault", message, advice)
    hint = _UNKNOWN_FAULT if fault["error"].startswith("musa") else None
    return Failure.of(Verdict.RUNTIME_ERROR, "device_fault", message, hint)


def is_empty_launch(call: Message) -> bool:
    return 0 in call.get("grid", ())


def describe_call(call: Message, build: Build, severity: str) -> Finding:
    """A runtime call that returned an error."""
    kind, advice = "failed_call", "Check the value that each runtime call returns."
    message = f"{call['function'] or 'A runtime call'} failed with {call['error']}."
    if "grid" in call:
        kind, (message, advice) = "failed_launch", _describe_launch(call)
    elif "buffer" in call:
        kind, message = "bad_free", f"solve tried to free {call['buffer']}."
        advice = "The arguments belong to the caller. Free only what solve allocates."
    elif "bytes" in call and call["code"] == _NO_MEMORY:
        message = f"{call['function']} of {_amount(call['bytes'])} failed with {call['error']}."
        advice = f"One call of solve may allocate up to {_amount(call['cap'])} on this input."
    return Finding(
        kind, severity, message, advice, *host_place(build, call["frames"], innermost=False)
    )


def _amount(size: int) -> str:
    return f"{size >> 20:,} MiB" if size >= 16 << 20 else f"{size:,} bytes"


def _describe_launch(call: Message) -> tuple[str, str]:
    grid, block = call["grid"], call["block"]
    shape = ", ".join(str(d[0]) if d[1:] == [1, 1] else str(tuple(d)) for d in (grid, block))
    if is_empty_launch(call):
        advice = "Round the block count up, (n + threads - 1) / threads, or skip an empty launch."
        return f"The launch <<<{shape}>>> has no blocks, so it ran nothing.", advice
    if block[0] * block[1] * block[2] > _MOST_THREADS:
        advice = f"A block holds at most {_MOST_THREADS} threads. Use more blocks, each smaller."
    elif max(grid[1:]) > _MOST_GRID_YZ:
        advice = f"A grid's y and z stop at {_MOST_GRID_YZ:,}. Put the long dimension along x."
    elif call["shared"] > 48 << 10:
        advice = (
            f"It asks for {call['shared']:,} bytes of shared memory; the default limit is 48 KiB."
        )
    else:
        advice = "Check the launch's dimensions, and call cudaGetLastError() after it."
    return f"The launch <<<{shape}>>> failed with {call['error']}.", advice


def host_place(
    build: Build, frames: list[int], *, innermost: bool
) -> tuple[str | None, int | None]:
    """A crash is best shown where it struck, and a launch where solve made it."""
    places = [
        (os.path.relpath(file, build.source_root), line)
        for file, line in source_lines(build.library, frames)
    ]
    own = [place for place in places if place[0] in build.source.texts and place[1]]
    return own[0 if innermost else -1] if own else (None, None)
