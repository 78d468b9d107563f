"""The policy for a compiler, which an #include or an .incbin can aim at any file."""

import os
import re
import shutil
from collections.abc import Callable
from pathlib import Path

from judge.errors import JudgeError
from judge.sandbox.isolation import SWITCH, probe_isolation
from judge.sandbox.paths import EXTRA_READABLE, installed_under
from judge.sandbox.policy import FILE_BYTES, Access, Policy
from judge.sandbox.process import ToolRun
from judge.toolchain.diagnostics import Diagnostic
from judge.toolchain.nvcc import Toolkit

ADDRESS_SPACE = 4 << 30  # for each of its processes

_REFUSED = re.compile(r"Permission denied|not permitted|cannot (open|find|execute)|not found")
_TOO_LARGE = re.compile(r"^(\S.*)?(File size limit exceeded|due to signal 25)", re.M)
_NO_MEMORY = re.compile(r"^(\S.*)?([Oo]ut of memory|memory exhausted)", re.M)


def policy(scratch: Path, paths: tuple[Path, ...], seconds: int) -> Policy:
    return Policy(scratch, Access(paths, children=True), ADDRESS_SPACE, cpu_seconds=2 * seconds)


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
    """Keeps a build that could read more files from standing in for one that could not."""
    return f"{bool(probe_isolation().landlock)} {os.environ.get(EXTRA_READABLE, '')}"


def explain(failed: ToolRun, compile_empty_file: Callable[[], ToolRun]) -> list[Diagnostic]:
    """The error, if a cap stopped the compiler. Raises JudgeError if it may not be the file's."""
    if probe_isolation().level == "off":
        return []
    if _REFUSED.search(failed.output) and (control := compile_empty_file()).status:
        lines = control.output.strip().splitlines() or ["it failed"]
        said = next((line for line in lines if _REFUSED.search(line)), lines[-1])
        raise JudgeError(
            f"The compiler does not work when confined: {said.strip()}. List the folders that it "
            f"needs in {EXTRA_READABLE}, or set {SWITCH}=off for code that you trust."
        )
    if _TOO_LARGE.search(failed.output):
        message = f"compiling this makes a file larger than the limit of {FILE_BYTES >> 20} MiB"
        return [Diagnostic("error", message)]
    if _NO_MEMORY.search(failed.output):
        raise JudgeError(
            f"The compiler ran out of memory: either this file needs more than the limit of "
            f"{ADDRESS_SPACE >> 30} GiB, or the machine has too little."
        )
    return []
