"""Hints for common mistakes, where the compiler's own message does not help a beginner."""

import re
import unicodedata

from judge.files.document import nearest
from judge.result.wording import Phrase, phrase

_BUILT_IN = (
    *("threadIdx", "blockIdx", "blockDim", "gridDim", "warpSize", "dim3"),
    *("__global__", "__device__", "__shared__", "__syncthreads", "__syncwarp", "atomicAdd"),
    *("cudaMalloc", "cudaFree", "cudaMemcpy", "cudaMemset", "cudaDeviceSynchronize"),
)
_HEADERS = {
    r"printf": "cstdio",
    r"assert": "cassert",
    r"FLT_(MAX|MIN|EPSILON)": "cfloat",
    r"u?int(8|16|32|64)_t": "cstdint",
    r"_*half2?": "cuda_fp16.h",
}
_HINTS = {
    r"No such file|file not found": "missing_file",
    r"function call must be configured": "launch",
}
_OPENS = re.compile(r"\s*(#|(}\s*)?else$|(if|for|while)\s*\([^()]*\)$)")  # needs no semicolon


def hint_for(message: str, code: str, line: int) -> Phrase | None:
    """`code` is the text of the file, with its comments and strings taken out."""
    *before, text = code.split("\n")[:line] or [""]
    if stray := _stray_character(text):
        return stray
    if undefined := re.match(r'identifier "(\w+)" is undefined', message):
        return _undefined(undefined[1])
    if message == 'expected a ";"':
        filled = [(number, text.rstrip()) for number, text in enumerate(before, 1) if text.strip()]
        if filled and re.search(r"[\w)\]]$", filled[-1][1]) and not _OPENS.match(filled[-1][1]):
            return phrase("compiler_hint.semicolon", line=filled[-1][0])
    return next(
        (
            phrase(f"compiler_hint.{name}")
            for sign, name in _HINTS.items()
            if re.search(sign, message)
        ),
        None,
    )


def _undefined(name: str) -> Phrase | None:
    for pattern, header in _HEADERS.items():
        if re.fullmatch(pattern, name):
            return phrase("compiler_hint.include", header=header)
    near = nearest(name, _BUILT_IN, cutoff=0.85)
    return phrase("compiler_hint.spelling", name=near) if near and near != name else None


def _stray_character(text: str) -> Phrase | None:
    """Names a look-alike that was pasted from a web page or typed with an input method."""
    for character in text:
        control = character < " " and not character.isspace()
        if control or (not character.isascii() and not character.isalnum()):
            called = unicodedata.name(character, "control character").lower()
            plain = unicodedata.normalize("NFKC", character)
            key = "compiler_hint.look_alike" if " " <= plain <= "~" else "compiler_hint.stray"
            return phrase(key, name=called, code=ord(character), plain=plain)
    return None
