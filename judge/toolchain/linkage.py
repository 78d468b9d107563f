"""What a submission is linked with: nothing, the device runtime, or libraries."""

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
    has_partial_headers: bool = False  # whether a library's headers lack some of its names
    is_program: bool = False  # whether it starts at its own main


UNLINKED = Linkage()

# sim/core/cost/host_work.cpp and runtime/deadlines.cpp define their own version of each.
CLOCK_CALLS = (
    *("clock", "clock_gettime", "gettimeofday"),
    *(f"_ZNSt6chrono3_V212{kind}_clock3nowEv" for kind in ("steady", "system")),
    *("pthread_cond_timedwait", "pthread_cond_clockwait", "sem_timedwait"),
    *("pthread_mutex_timedlock", "pthread_mutex_clocklock"),
    *(
        f"_ZNSt28__atomic_futex_unsigned_base{name}"
        "EPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE"
        for name in ("19_M_futex_wait_until", "26_M_futex_wait_until_steady")
    ),
)
COUNTED_CALLS = ("memcpy", "memmove", "memset", "sleep", "usleep", "nanosleep", *CLOCK_CALLS)
_DATA_TYPES = (
    *("cudaDataType", "cudaDataType_t"),
    *(f"CUDA_R_{name}" for name in ("16F", "16BF", "32F", "64F", "8I", "32I")),
)


def counting_host_work(linkage: Linkage) -> Linkage:
    """For the simulator, whose cost model counts the basic blocks that host code runs.

    A whole program's host code is not counted, but its clocks are the simulator's.
    """
    calls = CLOCK_CALLS if linkage.is_program else COUNTED_CALLS
    counting = () if linkage.is_program else ("-Xcompiler", "-fsanitize-coverage=trace-pc")
    flags = (*linkage.flags, *counting, "-Xlinker", ",".join(f"--wrap={name}" for name in calls))
    return dataclasses.replace(linkage, flags=flags)


def link_device_runtime(linkage: Linkage = UNLINKED) -> Linkage:
    """For kernels that launch kernels."""
    return dataclasses.replace(linkage, device_runtime=True)


def link_openmp(linkage: Linkage) -> Linkage:
    return dataclasses.replace(linkage, flags=(*linkage.flags, "-Xcompiler", "-fopenmp"))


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
            headers = _headers(include, "cublas*.h")
            linker = f"--no-as-needed,{lib / name},-rpath={lib}"
            flags = (f"-I{headers}", "-Xlinker", linker)
            return Linkage(flags, (headers, *(f.resolve() for f in lib.glob("libcublas*.so*"))))
    raise JudgeError(
        f"cuBLAS was not found; install it with pip install 'cuda-toolkit[cublas]=="
        f"{toolkit.version.rpartition('.')[0]}.*'."
    )


def link_simulated_libraries(include: Path) -> Linkage:
    """The simulator's cuBLAS and NCCL are in its runtime, so they need only their headers."""
    headers = _headers(include, "cublas*.h", "nccl.h")
    return Linkage((f"-I{headers}",), (headers,), has_partial_headers=True)


def _headers(include: Path, *patterns: str) -> Path:
    """A folder with only these headers, and others that give MUSA's names."""
    files = sorted(file for pattern in patterns for file in include.glob(pattern))
    texts = {header.name: header.read_bytes() for header in files}

    def fill(draft: Path) -> None:
        for name, text in texts.items():
            (draft / name).write_bytes(text)
        api = b"".join(texts.get(name, b"") for name in ("cublas_v2.h", "cublas_api.h", "nccl.h"))
        names = sorted(set(re.findall(r"\w+", api.decode(errors="replace"))))
        blas = [name for name in names if re.match("cublas[A-Z]|CUBLAS_", name)]
        (draft / "mublas.h").write_text(_renaming("cublas_v2.h", [*blas, *_DATA_TYPES]))
        if collectives := [name for name in names if re.match("nccl[A-Z]|NCCL_", name)]:
            (draft / "mccl.h").write_text(_renaming("nccl.h", collectives))

    key = content_key([*texts.values(), Path(__file__).read_bytes()])
    return cached("library-headers", key, fill)


def _renaming(header: str, names: list[str]) -> str:
    def for_musa(name: str) -> str:
        if name[:4].lower() == "cuda":
            return ("musa" if name[0] == "c" else "MUSA") + name[4:]
        return ("m" if name[0].islower() else "M") + name[1:]

    lines = (f"#define {for_musa(name)} {name}\n" for name in names)
    return f"#pragma once\n#include <{header}>\n" + "".join(lines)
