"""The sandbox for a compiler, because an #include or an .incbin can name any file."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from judge.errors import JudgeError
from judge.sandbox.isolation import SWITCH, probe_isolation
from judge.sandbox.paths import EXTRA_READABLE, installed_under, library_folders
from judge.sandbox.policy import FILE_BYTES, Access, Policy
from judge.sandbox.process import ToolRun
from judge.toolchain.diagnostics import Diagnostic, tool_messages
from judge.toolchain.nvcc import Toolkit

# For each of its processes. Neither depends on how busy the machine is.
ADDRESS_SPACE = 4 << 30
CPU_SECONDS = 60

_REFUSED = re.compile(r"Permission denied|not permitted|cannot (open|find|execute)|not found")
_TOO_LARGE = re.compile(r"File size limit exceeded|due to signal 25")
_NO_MEMORY = re.compile(r"[Oo]ut of memory|memory exhausted|bad_alloc")


def policy(scratch: Path, paths: tuple[Path, ...]) -> Policy:
    access = Access((*paths, *library_folders()), children=True)
    return Policy(scratch, access, ADDRESS_SPACE, CPU_SECONDS)


def environment(temporary: Path) -> dict[str, str]:
    """A compiler from a cluster's module finds its own libraries through LD_LIBRARY_PATH."""
    passed = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    return {"PATH": os.defpath, **passed, "TMPDIR": str(temporary)}


def compiler_paths(toolkit: Toolkit) -> tuple[Path, ...]:
    """What nvcc and the host compiler read. `toolkit.nvcc` may be a script that is elsewhere."""
    programs = [toolkit.host_compiler, *(shutil.which(name) for name in ("as", "ld"))]
    tools = [Path(program).resolve() for program in programs if program]
    prefixes = {toolkit.root, *(tool.parent.parent for tool in tools)}
    if toolkit.root.parent.name == "targets":  # conda's layout
        prefixes.add(toolkit.root.parent.parent)
    prefixes -= {Path("/"), Path(os.path.expanduser("~"))}
    folders = [path for prefix in sorted(prefixes) for path in installed_under(prefix)]
    return (toolkit.nvcc, toolkit.include, *tools, *folders)


def key() -> str:
    """For the cache: a build that could read more files must not be reused under stricter rules."""
    readable = (os.environ.get(name, "") for name in (EXTRA_READABLE, "LD_LIBRARY_PATH"))
    return " ".join([str(bool(probe_isolation().landlock)), *readable])


def exceeded_limit(failed: ToolRun) -> Diagnostic | None:
    """The error to report, if one of the sandbox's limits stopped the compiler."""
    if probe_isolation().level == "off":
        return None
    said = tool_messages(failed.output)
    if failed.cpu_seconds >= 0.98 * CPU_SECONDS:  # the kernel counts in ticks
        return Diagnostic.own("too_long", seconds=CPU_SECONDS)
    # An allocation that fails long before the limit means that the machine has too little.
    if _NO_MEMORY.search(said) and failed.peak_bytes >= ADDRESS_SPACE // 3:
        return Diagnostic.own("too_much_memory", size=ADDRESS_SPACE)
    return Diagnostic.own("too_large", size=FILE_BYTES) if _TOO_LARGE.search(said) else None


def check_works(failed: ToolRun, compile_empty_file: Callable[[], ToolRun]) -> None:
    """Raises JudgeError if the compiler failed because of the sandbox or the machine's memory."""
    if probe_isolation().level == "off":
        return
    if _REFUSED.search(failed.output) and (control := compile_empty_file()).status:
        lines = control.output.strip().splitlines() or ["it failed"]
        said = next((line for line in lines if _REFUSED.search(line)), lines[-1])
        raise JudgeError(
            f"The compiler does not work in the sandbox: {said.strip()}. List the folders that it "
            f"needs in {EXTRA_READABLE}, or set {SWITCH}=off for code that you trust."
        )
    if _NO_MEMORY.search(tool_messages(failed.output)):
        raise JudgeError(
            f"The compiler ran out of memory: either this file needs more than the limit of "
            f"{ADDRESS_SPACE >> 30} GiB, or the machine has too little."
        )
