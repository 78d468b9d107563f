"""Converting a source between CUDA and MUSA, by whole identifiers."""

import re

# CUDA's spelling, and MUSA's.
_PREFIXES = (("cuda", "musa"), ("cublas", "mublas"), ("curand", "murand"), ("cufft", "mufft"),
    ("cusparse", "musparse"), ("cusolver", "musolver"), ("nccl", "mccl"))  # fmt: skip
_CONSTANT_PREFIXES = (("CUBLAS_", "MUBLAS_"), ("CUDA_R_", "MUSA_R_"), ("CUDART_", "MUSART_"))
_NAMES = (
    ("__nv_bfloat16", "__mt_bfloat16"),
    ("__nv_bfloat162", "__mt_bfloat162"),
    ("__CUDACC__", "__MUSACC__"),
)
_HEADERS = (
    *((f"cuda{rest}.h", f"musa{rest}.h") for rest in ("", "_runtime", "_runtime_api")),
    *((f"cuda_{kind}.h", f"musa_{kind}.h") for kind in ("fp16", "bf16", "fp8")),
    ("cublas_v2.h", "mublas.h"),
    ("cublasLt.h", "mublasLt.h"),
    ("curand_kernel.h", "murand_kernel.h"),
    ("cufft.h", "mufft.h"),
    ("cusparse.h", "musparse.h"),
    ("nccl.h", "mccl.h"),
)
_PRODUCTS = {"CUDA": "MUSA", "cuBLAS": "muBLAS", "NCCL": "MCCL"}
_PROSE_WORD = re.compile(r"CUDA \d|\w+(?:\.h\b)?", re.A)  # a version of CUDA is none of MUSA
_OF_MUSA = re.compile(r"MUSA|muBLAS|MCCL|\bmusa[A-Z]", re.A)
_STRING = r'R"(?P<fence>\w*)\(.*?\)(?P=fence)"|"(?:\\.|[^"\\\n])*"' + r"|'(?:\\.|[^'\\\n])'"
_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_PIECE = re.compile(
    rf'(?P<directive>#[ \t]*include[ \t]*[<"])(?P<header>[^">\n]+)[">]'
    rf"|(?P<comment>{_COMMENT})|{_STRING}|(?P<name>\w+)",
    re.S,
)
_NOT_CODE = re.compile(rf"{_COMMENT}|{_STRING}", re.S)


def port(text: str, to: str) -> str:
    """`to` is cuda or musa. Lines keep their numbers, and strings are left alone."""

    def piece(found: re.Match[str]) -> str:
        if found["header"]:
            return found["directive"] + ported_header(found["header"], to) + found[0][-1]
        if found["comment"]:
            return port_words(found[0], to)
        return ported_name(found[0], to) if found["name"] else found[0]

    return _PIECE.sub(piece, text)


def port_words(prose: str, to: str) -> str:
    return re.sub(r"\w+", lambda word: ported_name(word[0], to), prose, flags=re.A)


def port_prose(text: str) -> str:
    """A statement or a hint in MUSA's names. A paragraph that speaks of MUSA stays as it is."""

    def word(found: re.Match[str]) -> str:
        return _PRODUCTS.get(found[0]) or ported_name(ported_header(found[0], "musa"), "musa")

    return "\n\n".join(
        part if _OF_MUSA.search(part) else _PROSE_WORD.sub(word, part)
        for part in text.split("\n\n")
    )


def ported_name(name: str, to: str) -> str:
    for old, new in _facing(_PREFIXES, to):
        if name.startswith(old) and name[len(old) :][:1].isupper():
            return new + name.removeprefix(old)
    for old, new in _facing(_CONSTANT_PREFIXES, to):
        if name.startswith(old):
            return new + name.removeprefix(old)
    return dict(_facing(_NAMES, to)).get(name, name)


def ported_header(header: str, to: str) -> str:
    return dict(_facing(_HEADERS, to)).get(header, header)


def _facing(pairs: tuple[tuple[str, str], ...], to: str) -> list[tuple[str, str]]:
    return [(cuda, musa) if to == "musa" else (musa, cuda) for cuda, musa in pairs]


def code_only(text: str) -> str:
    """The text without its comments and strings, line for line."""
    return _NOT_CODE.sub(lambda found: " " + "\n" * found[0].count("\n"), text)
