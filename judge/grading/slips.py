"""Advice on the slips that a compiler's own message leaves a beginner guessing at."""

import re
import unicodedata

from judge.files.document import nearest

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
_ADVICE = {
    r"No such file|file not found": (
        "Check its spelling. Only headers (.h, .hpp, .cuh, .muh and the like) can be included, "
        "and one in another folder needs -I FOLDER."
    ),
    r"function call must be configured": "Launch a kernel as name<<<blocks, threads>>>(arguments).",
}
_OPENS = re.compile(r"\s*(#|(}\s*)?else$|(if|for|while)\s*\([^()]*\)$)")  # needs no semicolon
_RETYPE = "Replace it with plain ASCII, or delete it"


def advise(message: str, code: str, line: int) -> str | None:
    """`code` is the text of the file, with its comments and strings taken out."""
    *before, text = code.split("\n")[:line] or [""]
    if stray := _stray_character(text):
        return stray
    if undefined := re.match(r'identifier "(\w+)" is undefined', message):
        return _undefined(undefined[1])
    if message == 'expected a ";"':
        filled = [(number, text.rstrip()) for number, text in enumerate(before, 1) if text.strip()]
        if filled and re.search(r"[\w)\]]$", filled[-1][1]) and not _OPENS.match(filled[-1][1]):
            return f"Is it missing from the end of line {filled[-1][0]}?"
    return next((advice for sign, advice in _ADVICE.items() if re.search(sign, message)), None)


def _undefined(name: str) -> str | None:
    for pattern, header in _HEADERS.items():
        if re.fullmatch(pattern, name):
            return f"Add #include <{header}> at the top."
    near = nearest(name, _BUILT_IN, cutoff=0.85)
    return f"Did you mean {near}?" if near and near != name else None


def _stray_character(text: str) -> str | None:
    """Names a look-alike that was pasted from a web page or typed with an input method."""
    for character in text:
        control = character < " " and not character.isspace()
        if control or (not character.isascii() and not character.isalnum()):
            called = unicodedata.name(character, "control character").lower()
            plain = unicodedata.normalize("NFKC", character)
            fix = f"Replace it with a plain '{plain}'" if " " <= plain <= "~" else _RETYPE
            return f"This line holds a {called} (U+{ord(character):04X}). {fix}."
    return None
