"""What a submission is linked with: nothing, the device runtime, or cuBLAS."""

import dataclasses
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import cached, content_key
from judge.toolchain.nvcc import Toolkit


@dataclass(frozen=True)
class Linkage:
    flags: tuple[str, ...] = ()  # for nvcc
    paths: tuple[Path, ...] = ()  # which the compiler and the worker read
    device_runtime: bool = False


UNLINKED = Linkage()

# sim/core/cost/host_work.cpp defines a counting version of each.
COUNTED_CALLS = (
    *("memcpy", "memmove", "memset", "sleep", "usleep", "nanosleep"),
    *("clock", "clock_gettime", "gettimeofday"),
    *(f"_ZNSt6chrono3_V212{kind}_clock3nowEv" for kind in ("steady", "system")),
)


def counting_host_work(linkage: Linkage) -> Linkage:
    """For the simulator, whose cost model counts the basic blocks that host code runs."""
    wrapped = ",".join(f"--wrap={name}" for name in COUNTED_CALLS)
    flags = (*linkage.flags, "-Xcompiler", "-fsanitize-coverage=trace-pc", "-Xlinker", wrapped)
    return dataclasses.replace(linkage, flags=flags)


def link_device_runtime() -> Linkage:
    """For kernels that launch kernels."""
    return Linkage(device_runtime=True)


def empty_runtime() -> Path:
    """A folder with a libcudart.so that defines nothing."""

    def fill(draft: Path) -> None:
        (draft / "libcudart.so").write_text("/* A linker script that adds nothing. */\n")

    return cached("empty-runtime", "1", fill)


def link_cublas(toolkit: Toolkit) -> Linkage:
    """cuBLAS from the toolkit or from NVIDIA's wheel. Raises JudgeError if neither has it."""
    name = f"libcublas.so.{toolkit.major}"
    places = [(toolkit.include, toolkit.runtime.parent)] if toolkit.runtime else []
    for folder in filter(None, sys.path):
        roots = (Path(folder, "nvidia", wheel) for wheel in (f"cu{toolkit.major}", "cublas"))
        places += [(root / "include", root / "lib") for root in roots]
    for include, lib in places:
        if (include / "cublas_v2.h").is_file() and (lib / name).is_file():
            headers = _headers(include)
            linker = f"--no-as-needed,{lib / name},-rpath={lib}"
            flags = (f"-I{headers}", "-Xlinker", linker)
            return Linkage(flags, (headers, *(f.resolve() for f in lib.glob("libcublas*.so*"))))
    raise JudgeError(
        f"cuBLAS was not found; install it with pip install 'cuda-toolkit[cublas]=="
        f"{toolkit.version.rpartition('.')[0]}.*'."
    )


def _headers(include: Path) -> Path:
    """A folder with only the headers of cuBLAS, and a mublas.h that maps names onto them."""
    texts = {header.name: header.read_bytes() for header in sorted(include.glob("cublas*.h"))}

    def fill(draft: Path) -> None:
        for name, text in texts.items():
            (draft / name).write_bytes(text)
        api = (texts["cublas_v2.h"] + texts["cublas_api.h"]).decode(errors="replace")
        names = sorted(set(re.findall(r"\b(?:cublas[A-Z]|CUBLAS_)\w+", api)))
        lines = (f"#define {'m' if name[0] == 'c' else 'M'}{name[1:]} {name}\n" for name in names)
        (draft / "mublas.h").write_text("#pragma once\n#include <cublas_v2.h>\n" + "".join(lines))

    return cached("cublas-headers", content_key(texts.values()), fill)
