"""Headers that let nvcc compile a MUSA source, by giving each CUDA name its MUSA spelling."""

import re
from pathlib import Path

from judge.files.cache import cached, content_key
from judge.toolchain.nvcc import Toolkit

# The toolkit's headers whose `cuda*` names MUSA mirrors.
_NAMED_IN = ("cuda_runtime_api.h", "cuda_runtime.h", "driver_types.h", "driver_functions.h")
# MUSA names a device by its number in these calls, as CUDA did before version 13.
_MEMORY = """\
#if CUDART_VERSION >= 13000
inline cudaMemLocation judge_location(int device) {
    cudaMemLocation location{};
    location.type = device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice;
    location.id = device == cudaCpuDeviceId ? 0 : device;
    return location;
}
__attribute__((always_inline)) inline cudaError_t cudaMemPrefetchAsync(
    const void* memory, size_t bytes, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(memory, bytes, judge_location(device), 0, stream);
}
__attribute__((always_inline)) inline cudaError_t cudaMemAdvise(
    const void* memory, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(memory, bytes, advice, judge_location(device));
}
#endif
"""
# With mcc, host code can read warpSize too. An S4000 prints 32.
_WARP_SIZE = """\
#ifndef __CUDA_ARCH__
extern __attribute__((weak)) const int judge_warp_size
    asm("__device_builtin_variable_warpSize") = 32;
#endif
"""
_HEADERS = {
    "musa_runtime.h": (
        '#include <cuda_runtime.h>\n#include "musa_names.h"\n#include "musa_memory.h"\n'
        "#define __MUSACC__ 1\n#define __MUSA__ 1\n"
        "#ifdef __CUDA_ARCH__\n#define __MUSA_ARCH__ JUDGE_MUSA_ARCH\n#endif\n" + _WARP_SIZE
    ),
    "musa_memory.h": _MEMORY,
    "musa_runtime_api.h": '#include "musa_runtime.h"\n',
    "musa.h": '#include "musa_runtime.h"\n',
    "musa_fp16.h": "#include <cuda_fp16.h>\n",
    "musa_bf16.h": (
        "#include <cuda_bf16.h>\n"
        "using __mt_bfloat16 = __nv_bfloat16;\nusing __mt_bfloat162 = __nv_bfloat162;\n"
    ),
}
_WARP_OF_32 = 31  # the first MUSA architecture with warps of 32 threads, as on NVIDIA's GPUs


def musa_macros(architecture: int | None) -> list[str]:
    """What the headers need defined, to stand in for `mp_<architecture>`."""
    return [f"JUDGE_MUSA_ARCH={10 * (architecture or _WARP_OF_32)}"]


def musa_headers(toolkit: Toolkit) -> Path:
    """A folder to put on the include path."""

    def fill(draft: Path) -> None:
        text = "".join((toolkit.include / name).read_text(errors="replace") for name in _NAMED_IN)
        names = sorted(set(re.findall(r"\bcuda([A-Z]\w*)", text)))
        mapping = "".join(f"#define musa{name} cuda{name}\n" for name in names)
        macros = sorted(set(re.findall(r"\bCUDART_(\w+)", text)))
        mapping += "".join(f"#define MUSART_{name} CUDART_{name}\n" for name in macros)
        for header, body in {**_HEADERS, "musa_names.h": mapping}.items():
            (draft / header).write_text(f"#pragma once\n{body}")

    return cached(
        "musa-headers", content_key([toolkit.identity, Path(__file__).read_bytes()]), fill
    )
