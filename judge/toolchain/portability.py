"""What must change in a source for the other vendor's GPU, besides the spelling of its names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from judge.result import Finding, Kind, Place, warning
from judge.toolchain.port import code_only, ported_header, ported_name


@dataclass(frozen=True)
class Obstacle:
    kind: Kind
    variant: str
    found: str  # the text in the source
    line: int
    certain: bool  # whether the build is sure to fail, or to change with no warning

    def finding(self, file: str | None) -> Finding:
        return warning(self.kind, self.variant, at=Place(file, self.line), found=self.found)


@dataclass(frozen=True)
class _Rule:
    kind: Kind
    variant: str
    sign: str
    certain: bool = True


_TO_MUSA = (
    _Rule(Kind.INLINE_PTX, "to_musa", r"\b(?:asm|__asm|__asm__)\b"),
    _Rule(Kind.ARCH_GUARD, "to_musa", r"\b__CUDA_ARCH__\b"),
    _Rule(
        Kind.WARP_SIZE, "to_musa", r"\bwarpSize\b|\b(?:cuda|musa)DevAttrWarpSize\b", certain=False
    ),
    _Rule(
        Kind.LIBRARY,
        "differs_in_musa",
        r"\bnvcuda\b|\bcuda::|<cuda/[\w/.]+>|<cuda_pipeline\w*\.h>|\bcudnn[A-Z]\w*",
        certain=False,
    ),
    _Rule(
        Kind.LIBRARY,
        "mublas_compute_type",
        r"\b[cm]ublasComputeType_t\b|\b[CM]UBLAS_COMPUTE_\w+",
        certain=False,
    ),
    _Rule(
        Kind.DRIVER_API, "to_musa", r"\bcu(?:Init|Ctx|Mem|Module|Launch|Device|Stream)\w*(?=\s*\()"
    ),
    _Rule(
        Kind.SDK_VERSION,
        "to_musa",
        r"\b(?:cuda|musa)(?:MallocAsync|FreeAsync|MemPrefetchAsync)\b",
        certain=False,
    ),
)
_TO_CUDA = (
    _Rule(Kind.ARCH_GUARD, "to_cuda", r"\b__MUSA_ARCH__\b"),
    _Rule(Kind.BUILT_IN, "to_cuda", r"\b(?:__musa_\w+|mtmusa|mudnn\w*)\b"),
    _Rule(
        Kind.DRIVER_API, "to_cuda", r"\bmu(?:Init|Ctx|Mem|Module|Launch|Device|Stream)\w*(?=\s*\()"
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
            obstacle = Obstacle(rule.kind, rule.variant, sign[0], _line(code, sign), rule.certain)
            found.setdefault((rule.kind, sign[0]), obstacle)
    return sorted(found.values(), key=lambda obstacle: obstacle.line)


def cuda_names(text: str, whole: str) -> Iterator[tuple[int, str, str]]:
    """Each CUDA name or header that mcc would see in `text`: its line, the name, and MUSA's.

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
