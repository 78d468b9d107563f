"""Checks of the tools and devices that the judge needs on this machine."""

import importlib.metadata
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from judge.errors import JudgeError
from judge.files.cache import cache_root, size_in_use, size_limit
from judge.runner.targets import choose_backend
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.toolchain.native import compiler_banner, host_compiler
from judge.toolchain.nvcc import find_toolkit


@dataclass(frozen=True)
class Check:
    subject: str
    present: bool
    required: bool
    detail: str  # what was found, or how to fix it


def check_machine() -> list[Check]:
    return [
        _check("cache", _cache, required=True),
        _check("g++", lambda: compiler_banner(host_compiler()).partition("\n")[0], required=True),
        _check("nvcc", _nvcc, required=True),
        _check("sandbox", _sandbox),
        _check("NVIDIA GPU", partial(_gpu, "cuda")),
        _check("MUSA GPU", partial(_gpu, "musa")),
        _check("PyCUDA", partial(_extra, "pycuda", "pycuda")),
        _check("Triton", partial(_extra, "triton", "triton", "torch")),
        _check("similarity", partial(_extra, "similarity", "copydetect")),
    ]


def _check(subject: str, find: Callable[[], str], *, required: bool = False) -> Check:
    try:
        return Check(subject, True, required, find())
    except JudgeError as error:
        return Check(subject, False, required, str(error))


def _cache() -> str:
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=cache_root()).close()
    except OSError as error:
        raise JudgeError(
            f"{cache_root()}: {error.strerror}; set JUDGE_CACHE to another folder."
        ) from None
    return f"{size_in_use() / 1e6:,.0f} of {size_limit() / 1e6:,.0f} MB in {cache_root()}"


def _nvcc() -> str:
    toolkit = find_toolkit()
    return f"CUDA {toolkit.version} at {toolkit.nvcc}"


def _sandbox() -> str:
    if not (isolation := probe_isolation()).complete:
        raise JudgeError(describe_isolation(isolation))
    return describe_isolation(isolation)


def _gpu(device: str) -> str:
    backend = choose_backend(device)
    return ", ".join(
        [backend.device.name, *(f"{tool} {v}" for tool, v in backend.versions().items())]
    )


def _extra(extra: str, *packages: str) -> str:
    try:
        return ", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages)
    except importlib.metadata.PackageNotFoundError:
        raise JudgeError(f"Not installed; in a checkout, run pip install '.[{extra}]'.") from None
