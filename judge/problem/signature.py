"""The C declaration of `solve`, and its comparison with a submission's."""

import functools
import re
from dataclasses import dataclass

from judge.result.wording import Phrase, phrase

BFLOAT16 = "bfloat16"  # not one of NumPy's types: see elements.py
# Canonical C type -> NumPy dtype.
DTYPES = {
    "float": "float32",
    "double": "float64",
    "half": "float16",
    "__nv_bfloat16": BFLOAT16,
    "signed char": "int8",
    "unsigned char": "uint8",
    "short": "int16",
    "unsigned short": "uint16",
    "int": "int32",
    "unsigned int": "uint32",
    "long long": "int64",
    "unsigned long long": "uint64",
}
_ALIASES = {
    "__half": "half",
    "nv_bfloat16": "__nv_bfloat16",
    "__mt_bfloat16": "__nv_bfloat16",
    "unsigned": "unsigned int",
    "long": "long long",
    "unsigned long": "unsigned long long",
    "size_t": "unsigned long long",
    "int8_t": "signed char",
    "uint8_t": "unsigned char",
    "int16_t": "short",
    "uint16_t": "unsigned short",
    "int32_t": "int",
    "uint32_t": "unsigned int",
    "int64_t": "long long",
    "uint64_t": "unsigned long long",
}
# The runtime's own types, which only a harness can pass or receive.
HANDLES = ("cudaStream_t", "cudaEvent_t", "cudaGraph_t", "cudaGraphExec_t")
STATUS = "cudaError_t"
_FUNCTION_POINTER = re.compile(r"\s*(void\s*\(\s*\*)\s*([A-Za-z_]\w*)\s*(\)\s*\(.*\))\s*", re.S)
_QUALIFIERS = re.compile(r"\b(const|volatile|restrict|__restrict|__restrict__)\b")


@functools.lru_cache(maxsize=1024)
def canonical_type(text: str) -> str:
    """One spelling for each type, without qualifiers: `float const *` gives `float*`."""
    if "(" in text:
        listed = text[text.rindex("(") + 1 : text.rindex(")")]
        returns = canonical_type(text.partition("(")[0])
        return f"{returns} (*)({', '.join(map(canonical_type, listed.split(',')))})"
    text = re.sub(r"\b[CM]U(\w)(\w+)_st\s*\*", lambda m: f"cuda{m[1].upper()}{m[2]}_t", text)
    text = re.sub(r"\b(cuda|musa)Error\b", STATUS, text)
    base = " ".join(_QUALIFIERS.sub(" ", text).replace("*", " ").split())
    return _ALIASES.get(base, base) + "*" * text.count("*")


@dataclass(frozen=True)
class Parameter:
    name: str
    declared: str  # as the problem spells it, `const` included

    @property
    def type(self) -> str:
        return canonical_type(self.declared)

    @property
    def is_pointer(self) -> bool:
        return self.type.endswith("*")

    @property
    def is_data(self) -> bool:
        """Whether it is a number or an array of numbers."""
        return self.type.removesuffix("*") in DTYPES

    @property
    def is_integer(self) -> bool:
        return self.type in DTYPES and "int" in self.dtype

    @property
    def dtype(self) -> str:
        return DTYPES[self.type.removesuffix("*")]

    def __str__(self) -> str:
        if "(*)" in self.declared:
            return self.declared.replace("(*)", f"(*{self.name})")
        return f"{self.declared} {self.name}"

    @classmethod
    def parse(cls, text: str) -> "Parameter":
        if function := _FUNCTION_POINTER.fullmatch(text):
            return cls(function[2], f"void (*{function[3]}")
        named = re.fullmatch(r"\s*(.*[\s*])([A-Za-z_]\w*)\s*", text, re.S)
        if not named or not named[1].strip():
            raise ValueError(f"'{text.strip()}' needs both a type and a name")
        _check_known(named[1].strip())
        return cls(named[2], named[1].strip())


def _check_known(declared: str) -> None:
    known = (*DTYPES, *HANDLES, STATUS)
    if canonical_type(declared).rstrip("*") not in known and canonical_type(declared) != "void*":
        raise ValueError(f"'{declared}' is not a known type; use one of {', '.join(known)}")


@dataclass(frozen=True)
class Signature:
    parameters: tuple[Parameter, ...]
    returns: str = "void"

    @classmethod
    def parse(cls, text: str) -> "Signature":
        """Read `void solve(const float* input, int N)`. Raises ValueError with the fix."""
        shape = r'\s*(?:extern\s+"C"\s+)?(\w[\w\s*]*?)\s*\bsolve\s*\((.*)\)\s*;?\s*'
        if not (whole := re.fullmatch(shape, text, re.S)):
            raise ValueError("write it as: void solve(const float* input, float* output, int N)")
        if whole[1] != "void":
            _check_known(whole[1])
        parameters: list[Parameter] = []
        for parameter in map(Parameter.parse, re.split(r",(?![^()]*\))", whole[2])):
            if any(earlier.name == parameter.name for earlier in parameters):
                raise ValueError(f"two parameters are named {parameter.name}")
            parameters.append(parameter)
        return cls(tuple(parameters), whole[1])

    def __str__(self) -> str:
        return f'extern "C" {self.returns} solve({", ".join(map(str, self.parameters))})'

    @property
    def returned_dtype(self) -> str | None:
        """A pointer or a handle comes back as an address."""
        returns = canonical_type(self.returns)
        return {**DTYPES, STATUS: "int32", "void": None}.get(returns, "uint64")

    def difference(self, returns: str, types: tuple[str, ...]) -> Phrase | None:
        """How a function of these types differs from this one, or None if it matches."""
        if canonical_type(returns) != canonical_type(self.returns):
            return phrase("solve.returns", found=canonical_type(returns), wanted=self.returns)
        if len(types) != len(self.parameters):
            return phrase("solve.count", found=len(types), wanted=len(self.parameters))
        for position, (found, wanted) in enumerate(zip(types, self.parameters, strict=True), 1):
            if canonical_type(found) != wanted.type:
                return phrase(
                    "solve.argument",
                    position=position,
                    found=canonical_type(found),
                    wanted=str(wanted),
                )
        return None
