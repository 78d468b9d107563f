"""Headers that stand in for those of cuBLAS and similar libraries, where they are not installed.

A file often checks itself against cuBLAS in a `main` that the judge never calls. These headers
declare just enough for such code to compile. Nothing that they declare can run.
"""

import re
from pathlib import Path

from judge.toolchain.diagnostics import Diagnostic
from judge.toolchain.port import code_only
from judge.toolchain.source import Source
from judge.toolchain.symbols import HOST_LIBRARIES

_PREFIX = "|".join(HOST_LIBRARIES)
_HEADER = re.compile(
    rf'^[ \t]*#[ \t]*include[ \t]*[<"]((?:{_PREFIX})(?:_v2|Lt|Xt|Dn|Sp)?\.h)[>"]', re.M
)
_TYPE = re.compile(rf"\b(?:(?:{_PREFIX})[A-Z]\w*_t|cufft(?:Handle|Result|Type))\b")
_POINTER_TYPE = re.compile(r"(?:Handle|Descr?|Descriptor|Layout|Preference|Generator)_t$")
_FUNCTION = re.compile(rf"\b((?:{_PREFIX})[A-Z]\w*)\s*\(")
_CONSTANT = re.compile(rf"\b(?:{_PREFIX.upper()})_\w+\b(?!\s*[(=][^=])")
_TRACE = re.compile(rf"{_PREFIX}|judge_constant|void \*", re.I)
_COMMON = """\
#pragma once
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>
using cufftComplex = cuComplex;
using cufftDoubleComplex = cuDoubleComplex;
using cufftReal = float;
"""


def write_stand_ins(source: Source, folder: Path) -> bool:
    """Whether the source includes any header of these libraries."""
    whole = "\n".join(source.texts.values())
    if not (headers := set(_HEADER.findall(whole))):
        return False
    code = code_only(whole)
    types = sorted(set(_TYPE.findall(code)))
    constants = ", ".join(sorted(set(_CONSTANT.findall(code))))
    lines = [f"{_COMMON}enum judge_constant {{ {constants} }};"]
    for name in types:
        lines.append(
            f"using {name} = {'void*' if _POINTER_TYPE.search(name) else 'judge_constant'};"
        )
    for name in sorted(set(_FUNCTION.findall(code)) - set(types)):
        result = "const char*" if name.endswith(("String", "Name")) else "judge_constant"
        lines.append(f'extern "C" {result} {name}(...);')
    folder.mkdir()
    (folder / "judge_stand_in.h").write_text("\n".join(lines) + "\n", encoding="utf-8")
    for header in headers:
        (folder / header).write_text('#include "judge_stand_in.h"\n')
    return True


def may_have_caused(error: Diagnostic, source: Source) -> bool:
    """Whether the real headers might not give this error."""
    line = source.line(error.file, error.line) if error.file and error.line else None
    return line is None or _TRACE.search(f"{line} {error.message}") is not None
