"""The top-tier solutions against the GPU's own ceilings. Needs a GPU and PyTorch.

python -m benchmarks.ceilings

Each solution alternates with its yardstick: a cudaMemcpy that moves as many bytes, or cuBLAS in
plain float32. Times are medians on the host clock, from the call to a device-wide synchronise,
with L2 flushed before. Exits with 1 if a solution is wrong or misses its goal.
"""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import torch

from judge.runner.backends.nvidia import NvidiaBackend
from judge.runner.targets import choose_backend
from judge.toolchain.build import compile_source
from judge.toolchain.source import Source

SOLUTIONS = Path(__file__).parent.parent / "solutions"
CALLS = 41
COPY_GOAL, CUBLAS_GOAL = 0.9, 0.8
WITNESSES = {
    "vector_add": "vectorized",
    "reduction": "streaming",
    "matrix_transpose": "conflict_free",
    "matrix_multiplication": "warp_tiles",
}
# The timed size of each, then one that moves 2 GiB, where a call's fixed costs no longer show.
RUNS = [
    *(("vector_add", n) for n in (25_000_000, 2**29 // 3)),
    *(("reduction", n) for n in (2**26, 2**29)),
    *(("matrix_transpose", n) for n in (8192, 16384)),
    ("matrix_multiplication", 4096),
]


def integers(*shape: int) -> torch.Tensor:
    return torch.randint(-2, 3, shape, device="cuda").float()


def case(slug: str, n: int) -> tuple[list[torch.Tensor], torch.Tensor, list[int]]:
    """Inputs, the right output, and the size arguments."""
    if slug == "reduction":
        values = integers(n)
        return [values], values.sum().reshape(1), [n]
    shape = (n,) if slug == "vector_add" else (n, n)
    a, b = (torch.randn(shape, device="cuda") for _ in range(2))
    if slug == "vector_add":
        return [a, b], a + b, [n]
    if slug == "matrix_transpose":
        return [a], a.T.contiguous(), [n, n]
    return [a, b], (a.double() @ b.double()).float(), [n, n, n]


def medians(*calls: Callable[[], object]) -> list[float]:
    flush = torch.empty(
        2 * torch.cuda.get_device_properties(0).L2_cache_size, dtype=torch.uint8, device="cuda"
    )
    seconds: list[list[float]] = [[] for _ in calls]
    for _ in range(CALLS):
        for call, times in zip(calls, seconds, strict=True):
            flush.zero_()
            torch.cuda.synchronize()
            start = time.perf_counter()
            call()
            torch.cuda.synchronize()
            times.append(time.perf_counter() - start)
    return [statistics.median(times) for times in seconds]


def compare(backend: NvidiaBackend, runtime: ctypes.CDLL, slug: str, n: int) -> bool:
    source = Source.load(SOLUTIONS / slug / "accepted" / f"{WITNESSES[slug]}.cu")
    build = compile_source(source, backend.compiler.toolkit, backend.gpu.architecture)
    solve = ctypes.CDLL(str(build.library)).solve
    inputs, expected, sizes = case(slug, n)
    output = torch.zeros_like(expected)
    arguments = [*(ctypes.c_void_p(t.data_ptr()) for t in (*inputs, output)), *sizes]
    solve(*arguments)
    right = bool((output - expected).norm() <= 1e-5 * expected.norm())

    if slug == "matrix_multiplication":
        own, rival = medians(lambda: solve(*arguments), lambda: torch.mm(*inputs, out=output))
        amount, unit, yardstick, goal = 2 * n**3, "GFLOP/s", "cuBLAS", CUBLAS_GOAL
    else:
        amount = sum(tensor.nbytes for tensor in (*inputs, output))
        ends = [torch.randn(amount // 8, device="cuda") for _ in range(2)]
        copy = [
            *(ctypes.c_void_p(end.data_ptr()) for end in ends),
            ctypes.c_size_t(ends[0].nbytes),
            3,
        ]
        own, rival = medians(lambda: solve(*arguments), lambda: runtime.cudaMemcpy(*copy))
        unit, yardstick, goal = "GB/s", "copy", COPY_GOAL
    print(
        f"{slug:22}{n:>12,}{own * 1e6:9.1f} us{amount / own / 1e9:8,.0f} {unit:8}"
        f"{yardstick:>7}{amount / rival / 1e9:8,.0f}{rival / own:8.1%}{'' if right else '  WRONG'}"
    )
    return right and rival / own >= goal


def main() -> int:
    torch.backends.cuda.matmul.allow_tf32 = False
    backend = choose_backend("cuda")
    runtime = ctypes.CDLL(str(backend.compiler.toolkit.runtime), ctypes.RTLD_GLOBAL)
    print(f"{backend.gpu.name}, nvcc {backend.compiler.toolkit.version}")
    met = [compare(backend, runtime, slug, n) for slug, n in RUNS]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
