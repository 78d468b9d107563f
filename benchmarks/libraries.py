"""The top tiers against the libraries that do the same job. Needs a GPU and PyTorch.

python -m benchmarks.libraries [PROBLEM...]

The witness of each problem's top tier alternates with its library, at the problem's timed sizes.
Times are medians between two events, with L2 flushed before. The GPU is kept waiting while a call
is queued, so that the host's work counts on neither side. Exits with 1 if an answer is wrong.
"""

import ctypes
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

from judge.problem.catalogue import find_problem, solutions_folder
from judge.problem.model import Sizes
from judge.toolchain.nvcc import MIXED_VERSIONS, find_toolkit

HERE = Path(__file__).parent
CALLS = 41
QUEUEING_CYCLES = 1_000_000
Call = Callable[[], object]


@dataclass(frozen=True)
class Contest:
    """One problem's arguments, its right answer, and the library calls that compute it."""

    arguments: tuple[torch.Tensor | int | float, ...]
    output: torch.Tensor
    expected: torch.Tensor
    tolerance: float  # on the error's norm, relative to the answer's
    libraries: dict[str, Call]

    def bind(self, function: Callable[..., object]) -> Call:
        def word(argument: torch.Tensor | int | float) -> object:
            if isinstance(argument, torch.Tensor):
                return ctypes.c_void_p(argument.data_ptr())
            return ctypes.c_float(argument) if isinstance(argument, float) else argument

        words = [word(argument) for argument in self.arguments]
        return lambda: function(*words)

    def is_solved_by(self, call: Call) -> bool:
        start = self.output.clone()
        call()
        error = (self.output.double() - self.expected).norm()
        self.output.copy_(start)
        return bool(error <= self.tolerance * self.expected.norm())


def uniform(dtype: torch.dtype, *shape: int) -> torch.Tensor:
    return (4 * torch.rand(shape, device="cuda") - 2).to(dtype)


def gemm_fp16(M: int, N: int, K: int) -> Contest:
    A, B, C = (uniform(torch.half, *shape) for shape in ((M, K), (K, N), (M, N)))
    expected = 0.5 * A.double() @ B.double() - 0.5 * C.double()
    cublas = {"cuBLAS": lambda: C.addmm_(A, B, alpha=0.5, beta=-0.5)}
    return Contest((A, B, C, M, N, K, 0.5, -0.5), C, expected, 2**-11, cublas)


def gemm_bf16(M: int, N: int, K: int) -> Contest:
    A, B, C = (uniform(torch.bfloat16, *shape) for shape in ((M, K), (N, K), (M, N)))
    cublas = {"cuBLAS": lambda: torch.mm(A, B.T, out=C)}
    return Contest((A, B, C, M, N, K), C, A.double() @ B.double().T, 2**-8, cublas)


def flash_attention_fp16(H: int, N: int, d: int) -> Contest:
    Q, K, V, output = (uniform(torch.half, 1, H, N, d) for _ in range(4))
    expected = (Q.double() @ K.double().mT / d**0.5).softmax(-1) @ V.double()

    def with_flash_attention() -> None:
        with sdpa_kernel(SDPBackend.FLASH_ATTENTION):
            functional.scaled_dot_product_attention(Q, K, V)

    libraries: dict[str, Call] = {
        "SDPA": lambda: functional.scaled_dot_product_attention(Q, K, V),
        "SDPA, FlashAttention-2": with_flash_attention,
    }
    return Contest((Q, K, V, output, H, N, d), output, expected, 2**-10, libraries)


def prefix_sum(N: int) -> Contest:
    values = torch.randint(-1, 2, (N,), device="cuda").float()
    output = torch.empty_like(values)
    return Contest((values, output, N), output, values.double().cumsum(0), 0, {})


def histogram(N: int, num_bins: int) -> Contest:
    values = torch.randint(num_bins, (N,), device="cuda", dtype=torch.int32)
    counts = torch.zeros(num_bins, device="cuda", dtype=torch.int32)
    expected = torch.bincount(values, minlength=num_bins).double()
    return Contest((values, counts, N, num_bins), counts, expected, 0, {})


def radix_sort(N: int) -> Contest:
    keys = torch.randint(2**32, (N,), device="cuda")
    output = torch.zeros(N, device="cuda", dtype=torch.int32)
    return Contest((keys.int(), output, N), output, keys.sort().values.int().double(), 0, {})


# A contest that names no library is against the function of its name in libraries.cu.
CONTESTS: dict[str, Callable[..., Contest]] = {
    "gemm_fp16": gemm_fp16,
    "gemm_bf16": gemm_bf16,
    "gemm_hopper": gemm_bf16,
    "flash_attention_fp16": flash_attention_fp16,
    "prefix_sum": prefix_sum,
    "histogram": histogram,
    "radix_sort": radix_sort,
}


def medians(*calls: Call, repeats: int = CALLS) -> list[float]:
    """In microseconds."""
    l2_bytes = torch.cuda.get_device_properties(0).L2_cache_size
    flush = torch.empty(2 * l2_bytes, dtype=torch.uint8, device="cuda")
    start, end = (torch.cuda.Event(enable_timing=True) for _ in range(2))
    times: list[list[float]] = [[] for _ in calls]
    for _ in range(repeats):
        for call, own in zip(calls, times, strict=True):
            flush.zero_()
            torch.cuda._sleep(QUEUEING_CYCLES)
            start.record()
            call()
            end.record()
            end.synchronize()
            own.append(1e3 * start.elapsed_time(end))
    return [statistics.median(own) for own in times]


def build(source: Path, library: Path, architecture: str) -> ctypes.CDLL:
    toolkit = find_toolkit()
    command = [str(toolkit.nvcc), "-ccbin", toolkit.host_compiler, MIXED_VERSIONS, "-std=c++17"]
    command += [f"-gencode=arch=compute_{architecture},code=sm_{architecture}"]
    command += ["-include", str(HERE / "libraries.cuh"), "-shared", "-Xcompiler", "-fPIC"]
    subprocess.run([*command, "-o", str(library), str(source)], check=True)
    return ctypes.CDLL(str(library))


def top_tier(slug: str) -> tuple[Path, Sizes]:
    """The witness, and the timed sizes."""
    problem = find_problem(slug)
    assert problem.speed is not None
    witness = solutions_folder(problem) / "accepted" / problem.speed.tiers[-1].witness
    return witness, problem.speed.timed


def compare(slug: str, solution: ctypes.CDLL, cub: ctypes.CDLL) -> bool:
    witness, sizes = top_tier(slug)
    contest = CONTESTS[slug](**sizes)
    solve = contest.bind(solution.solve)
    libraries = contest.libraries or {"CUB": contest.bind(getattr(cub, slug))}
    checked = [solve] if contest.libraries else [solve, libraries["CUB"]]
    right = all(contest.is_solved_by(call) for call in checked)
    for name, library in libraries.items():
        own, rival = medians(solve, library)
        print(
            f"{slug:22}{witness.name:21}{own:8.1f} us  {name:23}{rival:8.1f} us{rival / own:8.1%}"
            f"{'' if right else '  WRONG'}"
        )
    return right


def main() -> int:
    slugs = sys.argv[1:] or list(CONTESTS)
    if unknown := [slug for slug in slugs if slug not in CONTESTS]:
        sys.exit(f"There is no library for {unknown[0]}; choose among {', '.join(CONTESTS)}.")
    architecture = "".join(map(str, torch.cuda.get_device_capability()))
    if architecture == "90":
        architecture = "90a"
    elif "gemm_hopper" in slugs:
        print("gemm_hopper is skipped, because it needs a Hopper GPU.")
        slugs.remove("gemm_hopper")
    versions = f"nvcc {find_toolkit().version}, PyTorch {torch.__version__}"
    print(f"{torch.cuda.get_device_name()}, {versions}")
    sources = {"cub": HERE / "libraries.cu", **{slug: top_tier(slug)[0] for slug in slugs}}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        builds = {
            name: pool.submit(build, source, Path(folder, f"{name}.so"), architecture)
            for name, source in sources.items()
        }
        right = [compare(slug, builds[slug].result(), builds["cub"].result()) for slug in slugs]
    return int(not all(right))


if __name__ == "__main__":
    sys.exit(main())
