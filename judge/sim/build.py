"""Building the simulator's C++ core."""

import threading
from collections.abc import Callable
from pathlib import Path

from judge.files.cache import content_key
from judge.toolchain.native import shared_library

CORE = Path(__file__).parent / "core"
LIBRARY_HEADERS = CORE / "libraries" / "include"  # of its own cuBLAS and NCCL

# Contraction would fuse a multiply and an add that the PTX rounds separately.
FLAGS = [
    "-O2",
    "-march=native",
    "-ffp-contract=off",
    "-fno-strict-aliasing",
    "-fno-math-errno",
    "-fno-trapping-math",
    "-fopenmp-simd",
    "-ftree-vectorize",
    "-fpeel-loops",
    "-fno-semantic-interposition",
    "-pthread",
]
# Each of these folders is compiled as one unit. The speed of the runtime hardly matters.
JOINED = {
    "runtime": ["-O1"],
    "exec": [],
    "checks": [],
    "memory": [],
    "sampling": [],
    "cost": [],
    "trace": ["-O1"],
    "libraries": [],
}
LINK_FLAGS = ["-pthread", "-Wl,-Bsymbolic", "-Wl,-z,defs", "-Wl,--version-script=exports.map"]


def core_library(
    cuda_include: Path,
    *,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> Path:
    """`libsimrt.so`, compiled against a toolkit's headers so that its structs match that nvcc's."""
    # The checksum keeps a toolkit that was upgraded in place from reusing the old build.
    headers = content_key([(cuda_include / "driver_types.h").read_bytes()])
    flags = [*FLAGS, "-isystem", str(cuda_include.resolve())]
    return shared_library(
        "simrt",
        CORE,
        flags,
        link_flags=[*LINK_FLAGS, f"-Wl,--build-id=0x{headers}", "-ldl"],
        joined=JOINED,
        progress=progress,
        cancel=cancel,
    )
