"""Starters in the Python languages, generated from a problem's signature."""

import keyword
import re

from judge.errors import UsageError
from judge.i18n import _
from judge.problem.model import Array, Problem
from judge.problem.signature import BFLOAT16, Parameter

_TRITON = '''\
import torch
import triton
import triton.language as tl


@triton.jit
def {name}({names}, BLOCK: tl.constexpr):
    # Compute one block of {output}. Mask the loads and stores that could pass an end.
    pass


def solve({annotated}):
    """The tensors are contiguous, and on the GPU.

{described}
    """
    BLOCK = 1024
    grid = (1,)  # Launch enough programs to cover {output}.
    {name}[grid]({names}, BLOCK=BLOCK)
'''
_PYCUDA = '''\
import numpy as np
import pycuda.autoprimaryctx  # noqa: F401
from pycuda.compiler import SourceModule
from pycuda.gpuarray import GPUArray

module = SourceModule("""{include}
__global__ void {name}({declared}) {{
    // Compute one element of {output}.
}}
""")
{name} = module.get_function("{name}")


def solve({annotated}):
    """The arrays are contiguous, and on the GPU.

{described}
    """
    block = (256, 1, 1)
    grid = (1, 1)  # Launch enough blocks to cover {output}.
    {name}({passed}, block=block, grid=grid)
'''
_LANGUAGES = {"triton": (_TRITON, "torch.Tensor"), "pycuda": (_PYCUDA, "GPUArray")}
PYTHON_LANGUAGES = tuple(_LANGUAGES)


def takes_python(problem: Problem) -> bool:
    """Not if it is about host code, or about a technique or count that only CUDA C++ shows.

    Nor with bfloat16 arrays, which PyCUDA and Triton's interpreter lack.
    """
    if any(array.dtype == BFLOAT16 for array in problem.arrays):
        return False
    about_host = problem.is_traced or problem.links or problem.gpus > 1
    return not (about_host or problem.techniques or problem.counts or problem.architecture)


def python_starter(problem: Problem, language: str) -> str:
    """The text of a solution.py that runs, and fails. `language` is triton or pycuda."""
    if language not in _LANGUAGES:
        raise UsageError(
            _(
                "There is no starter in {language}; use {languages}.",
                language=language,
                languages=" or ".join(_LANGUAGES),
            )
        )
    if not takes_python(problem):
        raise UsageError(_("{slug} is about CUDA C++; use cuda or musa.", slug=problem.slug))
    template, array_type = _LANGUAGES[language]
    parameters = problem.signature.parameters
    names = {p.name: _identifier(p.name) for p in parameters}

    def annotated(p: Parameter) -> str:
        scalar = "float" if p.dtype.startswith("float") else "int"
        return f"{names[p.name]}: {array_type if p.is_pointer else scalar}"

    halves = any(p.dtype == "float16" for p in parameters)
    return template.format(
        name=f"{_identifier(problem.slug)}_kernel",
        names=", ".join(names.values()),
        annotated=", ".join(map(annotated, parameters)),
        declared=", ".join(f"{p.declared} {p.name}" for p in parameters),
        passed=", ".join(
            names[p.name] if p.is_pointer else f"np.{p.dtype}({names[p.name]})" for p in parameters
        ),
        described="\n".join(f"    {names[a.name]}: {_describe(a)}" for a in problem.arrays),
        output=names[problem.outputs[0].name],
        include="\n#include <cuda_fp16.h>\n" if halves else "",
    )


def _identifier(name: str) -> str:
    plain = re.sub(r"\W", "_", name, flags=re.ASCII)
    taken = keyword.iskeyword(plain) or plain in ("BLOCK", "block", "grid", "np", "tl")
    return f"_{plain}" if plain[0].isdigit() else f"{plain}_" if taken else plain


def _describe(array: Array) -> str:
    shape = ", ".join(dimension.text for dimension in array.dimensions)
    role = {"in": "leave it unchanged", "inout": "update it in place", "out": "write all of it"}
    duty = "it starts at zero" if array.zeroed else role[array.role]
    return f"{array.dtype} of shape [{shape}]; {duty}."
