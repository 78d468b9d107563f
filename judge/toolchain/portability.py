"""What stands between a source and the other vendor's GPU, beyond the spelling of its names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from judge.toolchain.port import code_only, ported_header, ported_name


@dataclass(frozen=True)
class Obstacle:
    kind: str
    line: int
    message: str
    advice: str
    certain: bool  # whether the build fails, or silently changes


@dataclass(frozen=True)
class _Rule:
    kind: str
    sign: str
    message: str  # {} stands for what was found
    advice: str
    certain: bool = True


_TO_MUSA = (
    _Rule(
        "inline_ptx",
        r"\b(?:asm|__asm|__asm__)\b",
        "mcc does not assemble inline PTX.",
        "Write it in C++, or keep it under #ifndef __MUSACC__.",
    ),
    _Rule(
        "arch_guard",
        r"\b__CUDA_ARCH__\b",
        "mcc does not define __CUDA_ARCH__, so the code that it guards silently drops out.",
        "Test __MUSA_ARCH__, which has its own scale: 220 is the S4000, and 310 the S5000.",
    ),
    _Rule(
        "warp_size",
        r"\bwarpSize\b|\b(?:cuda|musa)DevAttrWarpSize\b",
        "{} can be 128 on an S80 or S4000, where shuffles still act on 32 lanes.",
        "Use a constant 32 for shuffles and for the scratch space that they fill.",
        certain=False,
    ),
    _Rule(
        "library",
        r"\bnvcuda\b|\bcuda::|<cuda/[\w/.]+>|<cuda_pipeline\w*\.h>|\bcudnn[A-Z]\w*",
        "MUSA's counterpart of {} differs by more than its name.",
        "Rewrite this part by hand against the SDK's headers.",
        certain=False,
    ),
    _Rule(
        "library",
        r"\b[cm]ublasComputeType_t\b|\b[CM]UBLAS_COMPUTE_\w+",
        "muBLAS may take a data type where cuBLAS takes {}.",
        "Check the call against mublas.h.",
        certain=False,
    ),
    _Rule(
        "driver_api",
        r"\bcu(?:Init|Ctx|Mem|Module|Launch|Device|Stream)\w*(?=\s*\()",
        "{} belongs to CUDA's driver API, which is not converted.",
        "Its MUSA name starts with mu, and its types with MU.",
    ),
    _Rule(
        "sdk_version",
        r"\b(?:cuda|musa)(?:MallocAsync|FreeAsync|MemPrefetchAsync)\b",
        "{} is missing, or fails, in older MUSA SDKs.",
        "musaMalloc and musaFree work in all of them.",
        certain=False,
    ),
)
_TO_CUDA = (
    _Rule(
        "arch_guard",
        r"\b__MUSA_ARCH__\b",
        "nvcc does not define __MUSA_ARCH__, so the code that it guards silently drops out.",
        "Test __CUDA_ARCH__, which has its own scale: 800 is the A100, and 900 the H100.",
    ),
    _Rule(
        "built_in",
        r"\b(?:__musa_\w+|mtmusa|mudnn\w*)\b",
        "{} has no counterpart in CUDA.",
        "Rewrite this part by hand. A CUDA warp has 32 lanes.",
    ),
    _Rule(
        "driver_api",
        r"\bmu(?:Init|Ctx|Mem|Module|Launch|Device|Stream)\w*(?=\s*\()",
        "{} belongs to MUSA's driver API, which is not converted.",
        "Its CUDA name starts with cu, and its types with CU.",
    ),
)
_COMPILER_MACROS = {
    "musa": {"__MUSACC__": True, "__MUSA__": True, "__CUDACC__": False, "__NVCC__": False},
    "cuda": {"__MUSACC__": False, "__MUSA__": False, "__CUDACC__": True, "__NVCC__": True},
}
_DIRECTIVE = re.compile(r"\s*#\s*(ifdef|ifndef|if|elif|else|endif)\b\s*(.*?)\s*$")
_DEFINED = re.compile(r"(!?)\s*defined\s*\(?\s*(\w+)\s*\)?")
_OWN_NAME = re.compile(r"#\s*define\s+(\w+)|\b(?:void|bool|int|\w+Error_t)\s+(\w+)\s*\(")


def obstacles(text: str, to: str) -> list[Obstacle]:
    """In the order of the lines, each thing once. `to` is cuda or musa."""
    code = _as_compiled(text, to)
    found: dict[tuple[str, str], Obstacle] = {}
    for rule in _TO_MUSA if to == "musa" else _TO_CUDA:
        for sign in re.finditer(rule.sign, code):
            message = rule.message.format(sign[0])
            obstacle = Obstacle(rule.kind, _line(code, sign), message, rule.advice, rule.certain)
            found.setdefault((rule.kind, message), obstacle)
    return sorted(found.values(), key=lambda obstacle: obstacle.line)


def cuda_names(text: str, whole: str) -> Iterator[tuple[int, str, str]]:
    """Each CUDA name and header that mcc would meet in `text`: its line, it, and MUSA's.

    `whole` is the submission with all its headers, which may define such a name themselves.
    """
    own = {name for names in _OWN_NAME.findall(code_only(whole)) for name in names}
    code = _as_compiled(text, "musa")
    for found in re.finditer(r"(?<=<)[\w.]+\.h(?=>)|\w+", code):
        name = found[0]
        ported = ported_header(name, "musa") if "." in name else ported_name(name, "musa")
        if ported != name and name not in own and name != "__CUDACC__":
            yield _line(code, found), name, ported


def _line(code: str, found: re.Match[str]) -> int:
    return code.count("\n", 0, found.start()) + 1


def _as_compiled(text: str, by: str) -> str:
    """The code, with the branches that are meant for the other compiler left blank."""
    lines = []
    open_branches: list[tuple[bool | None, bool]] = []  # (this one is taken, an earlier one was)
    for line in code_only(text).split("\n"):
        if directive := _DIRECTIVE.match(line):
            word, condition = directive.groups()
            if word.startswith("if"):
                open_branches.append((_holds(word, condition, by), False))
            elif open_branches:
                taken, settled = open_branches.pop()
                if word != "endif":
                    settled = settled or bool(taken)
                    open_branches.append(
                        (False if settled else _holds(word, condition, by), settled)
                    )
        lines.append("" if any(taken is False for taken, _ in open_branches) else line)
    return "\n".join(lines)


def _holds(word: str, condition: str, by: str) -> bool | None:
    """None unless the condition only asks which compiler this is."""
    condition = {"ifdef": "defined ", "ifndef": "!defined "}.get(word, "") + condition
    asked = _DEFINED.fullmatch(condition)
    if asked and asked[2] in _COMPILER_MACROS[by]:
        return _COMPILER_MACROS[by][asked[2]] != bool(asked[1])
    return False if condition == "0" else None
