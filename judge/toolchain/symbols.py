"""What a built library defines and needs, read without running any of it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.sandbox.process import run_tool

# Appended to the learner's text. The name of the instantiation shows the type of solve.
# `::solve` finds judge_absent::solve only if the learner declared no solve.
SIGNATURE_PROBE = """

#line 1 "judge-signature-probe"
namespace judge_absent { extern int solve; }
using namespace judge_absent;
template <class judge_type> void judge_signature() {}
template void judge_signature<decltype(::solve)>();
#ifdef JUDGE_EXPORTS_SOLVE
extern "C" { auto* judge_solve = &::solve; }
#endif
"""

HOST_LIBRARIES = ("cublas", "cudnn", "cufft", "curand", "cusparse", "cusolver", "nccl")

# What nvcc puts before the name of a static kernel when it compiles files separately. The number
# is the length of the file's identifier, which comes next.
_STATIC_PREFIX = re.compile(r"__nv_static_(\d+)_")


@dataclass(frozen=True)
class Symbols:
    defined: frozenset[str]  # demangled
    needed: frozenset[str]

    @classmethod
    def parse(cls, listing: str) -> "Symbols":
        rows = re.findall(r"^(?:[0-9a-f]+)? +(\w) (.+?)(?:@.*)?$", listing, re.M)
        defined = frozenset(name for kind, name in rows if kind not in "Uwv")
        return cls(defined, frozenset(name for kind, name in rows if kind == "U"))

    def solve_type(self) -> tuple[str, tuple[str, ...]] | None:
        """The return type and parameter types of solve, if the probe saw a function."""
        for name in self.defined:
            if probed := re.fullmatch(
                r"void judge_signature<(.+?) \((.*)\)(?: noexcept)?>\(\)", name
            ):
                return probed[1], _split(probed[2])
        return None


def host_library(symbol: str) -> str | None:
    """The library that a symbol belongs to. One of MUSA's goes by the name of CUDA's."""
    found = re.match(r"([a-z]+)[A-Z]", symbol)
    name = found and re.sub("^mu", "cu", found[1]).replace("mccl", "nccl")
    return name if name in HOST_LIBRARIES else None


def _split(parameters: str) -> tuple[str, ...]:
    pieces, depth = [""], 0
    for character in parameters:
        depth += (character in "(<") - (character in ")>")
        if character == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += character
    return tuple(piece.strip() for piece in pieces if piece.strip())


def list_symbols(library: Path) -> str:
    return _binutils("nm", "--dynamic", "--demangle", library)


def list_references(objects: Sequence[Path]) -> str:
    return _binutils("objdump", "--syms", "--reloc", *objects)


def demangle(names: Sequence[str]) -> list[str]:
    return _binutils("c++filt", *map(_without_prefix, names)).splitlines() if names else []


def short_names(symbols: Sequence[str]) -> list[str]:
    """The names of functions as people write them, without their types."""
    return [
        name.replace("(anonymous namespace)::", "").rpartition("(")[0].removeprefix("void ") or name
        for name in demangle(symbols)
    ]


def _without_prefix(name: str) -> str:
    prefix = _STATIC_PREFIX.match(name)
    return name[prefix.end() + int(prefix[1]) + 1 :] if prefix else name


def source_lines(library: Path, offsets: Sequence[int]) -> list[tuple[str, int]]:
    """The places of these code offsets, innermost first, inlined callers included.

    The code that a compiler puts between a launch and the runtime is left out.
    """
    if not offsets:
        return []
    listing = _binutils("addr2line", "-fi", "-e", library, *(hex(offset) for offset in offsets))
    rows = listing.splitlines()
    frames = [
        (function, place[1], int(place[2]))
        for function, text in zip(rows[::2], rows[1::2], strict=False)
        if (place := re.match(r"(.+?):(\d+)", text))
    ]
    stubs = [at for at, (function, _, _) in enumerate(frames) if "__device_stub_" in function]
    # nvcc writes a file of stubs, and calls each from a function that has the kernel's own line.
    wrapped = bool(stubs) and frames[stubs[0]][1].endswith(".stub.c")
    return [(file, line) for _, file, line in frames[stubs[-1] + 1 + wrapped if stubs else 0 :]]


def uses_of(library: Path, symbol: str) -> list[int]:
    """The offsets of the host instructions that call a function or take a variable's address."""
    listing = _binutils("objdump", "--disassemble", "--section=.text", library)
    named = rf"^ *([0-9a-f]+):.*<{re.escape(symbol)}(?:@\w+)?>$"
    return [int(offset, 16) for offset in re.findall(named, listing, re.M)]


def _binutils(*command: str | Path) -> str:
    try:
        run = run_tool(command, output_limit=1 << 30)
    except FileNotFoundError:
        raise JudgeError(f"{command[0]} was not found; install binutils.") from None
    if run.status != 0:
        raise JudgeError(f"{command[0]} failed: {run.output.strip()}")
    return run.output
