"""The machine code in a build, as NVIDIA's cuobjdump and nvdisasm list it."""

import os
import re
import shutil
import tempfile
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import content_key, leased
from judge.sandbox.process import run_tool
from judge.toolchain import compiler_sandbox
from judge.toolchain.build import Build
from judge.toolchain.nvcc import Toolkit, wheel_nvcc

_MOST_BYTES = 64 << 20  # of one tool's output
_SECTION = re.compile(r"\s*\.section\s+\.text\.([^,\s]+),")
_POSITION = re.compile(r'\s*//## File "(.*?)", line (\d+)')
_INSTRUCTION = re.compile(r"\s*/\*([0-9a-f]{4,})\*/\s+(.*?)\s*;")
_LABEL = re.compile(r"(\.L\w+|\$\S+):$")


@dataclass(frozen=True)
class SassLine:
    text: str  # an instruction, or a label with its colon
    address: int | None  # None for a label
    positions: tuple[tuple[str, int], ...]  # file and line, then those of the inlining callers


def disassemble(
    build: Build, toolkit: Toolkit, cancel: threading.Event | None = None
) -> dict[str, list[SassLine]]:
    """By the function's mangled name. Both tools parse the user's binary, so they are sandboxed."""
    cuobjdump, nvdisasm = _tool("cuobjdump", toolkit), _tool("nvdisasm", toolkit)

    def fill(draft: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="judge-sass-") as folder:
            scratch = Path(folder).resolve()
            shutil.copyfile(build.library, scratch / "solution.so")
            _run([cuobjdump, "-xelf", "all", "solution.so"], scratch, cancel)
            listings = [
                _run([nvdisasm, "--print-code", "--print-line-info-inline", cubin], scratch, cancel)
                for cubin in sorted(scratch.glob("*.cubin"))
            ]
        (draft / "listing").write_text("".join(listings), encoding="utf-8")

    lease = leased("sass", content_key([build.folder.name, build.source_root, str(nvdisasm)]), fill)
    return parse_sass((lease.folder / "listing").read_text(encoding="utf-8"))


def files_named(code: dict[str, list[SassLine]]) -> set[str]:
    return {file for lines in code.values() for each in lines for file, _ in each.positions}


def parse_sass(listing: str) -> dict[str, list[SassLine]]:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    for line in listing.split("\n"):
        if section := _SECTION.match(line):
            lines = sections[section[1]] = []
        else:
            lines.append(line)
    return {name: _without_padding(list(_code(lines))) for name, lines in sections.items()}


def _code(lines: list[str]) -> Iterator[SassLine]:
    positions: tuple[tuple[str, int], ...] = ()
    pending: list[tuple[str, int]] = []
    for line in lines:
        if position := _POSITION.match(line):
            pending.append((position[1], int(position[2])))
        elif instruction := _INSTRUCTION.match(line):
            positions, pending = tuple(pending) or positions, []
            text = re.sub(r"`\((.*?)\)", r"\1", " ".join(instruction[2].split()))
            yield SassLine(text, int(instruction[1], 16), positions)
        elif _LABEL.match(line):
            yield SassLine(line, None, ())


def _without_padding(code: list[SassLine]) -> list[SassLine]:
    """A function is filled up with a branch to itself and NOPs, which never run."""
    while code and (code[-1].text == "NOP" or code[-1].address is None):
        code.pop()
    is_trap = len(code) > 1 and f"{code[-1].text}:" == f"BRA {code[-2].text}"
    return code[:-2] if is_trap else code


def _tool(name: str, toolkit: Toolkit) -> Path:
    folders = [
        toolkit.root / "bin",
        *(nvcc.parent for nvcc in (toolkit.nvcc, wheel_nvcc()) if nvcc),
    ]
    if found := shutil.which(name, path=os.pathsep.join(map(str, folders))):
        return Path(found).resolve()
    raise JudgeError(f"{name} was not found beside {toolkit.nvcc}; pip install nvidia-cuda-{name}.")


def _run(command: list[str | Path], scratch: Path, cancel: threading.Event | None) -> str:
    tool = Path(command[0])
    run = run_tool(
        command,
        cwd=scratch,
        env=compiler_sandbox.environment(scratch),
        output_limit=_MOST_BYTES,
        cancel=cancel,
        policy=compiler_sandbox.policy(scratch, (tool,)),
    )
    if run.status != 0:
        said = (run.output.strip().splitlines() or ["it did not finish"])[-1]
        raise JudgeError(f"{tool.name} could not read the build: {said}")
    if len(run.output) >= _MOST_BYTES:
        raise JudgeError(f"The machine code is too long to list: over {_MOST_BYTES >> 20} MiB.")
    return run.output
