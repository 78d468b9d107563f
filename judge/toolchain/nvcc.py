"""Finding an nvcc that works: an explicit setting, a system toolkit, then NVIDIA's wheels."""

import functools
import os
import re
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from judge.errors import GpuUnusableError, JudgeError
from judge.files.cache import cached, content_key
from judge.sandbox.process import run_tool
from judge.toolchain.native import compiler_banner, uncached_compiler

SIMULATED_ARCHITECTURE = 80
# Beside torch, the wheels' runtime is a minor version older than their nvcc. CUB would refuse that.
MIXED_VERSIONS = "-DCCCL_DISABLE_CTK_COMPATIBILITY_CHECK"
_OLDEST, _OLDEST_ARCHITECTURE = 12, 50  # of CUDA, and of the GPUs that it compiles for


@dataclass(frozen=True)
class Toolkit:
    nvcc: Path
    version: str  # such as 13.0.88
    root: Path
    include: Path
    runtime: Path | None  # libcudart
    architectures: tuple[int, ...]
    host_compiler: str

    @property
    def major(self) -> int:
        return int(self.version.partition(".")[0])

    @property
    def identity(self) -> str:
        """Everything about the compilers that a build's products depend on."""
        return f"{self.root} {self.version} {compiler_banner(self.host_compiler)}"


@dataclass(frozen=True)
class GpuNeeds:
    architecture: int  # 90 for sm_90
    driver: int  # the newest CUDA that the driver runs: 13000 for 13.0


class _Facts(msgspec.Struct):
    """What nvcc reports about its installation."""

    root: str
    includes: list[str]
    architectures: tuple[int, ...]


class _UnusableError(Exception):
    pass


def find_toolkit(gpu: GpuNeeds | None = None) -> Toolkit:
    """The first toolkit that compiles, and that suits `gpu` if there is one.

    Raises GpuUnusableError if some toolkit compiles, but none suits the GPU.
    """
    reasons: dict[str, str] = {}
    mismatch = None
    for nvcc in _candidates():
        try:
            toolkit = _probe(nvcc, uncached_compiler())
        except _UnusableError as reason:
            reasons.setdefault(str(reason), f"{nvcc} {reason}")
            continue
        if gpu is None or (mismatch := _mismatch(toolkit, gpu)) is None:
            return toolkit
    if mismatch:
        raise GpuUnusableError(mismatch)
    if reasons:
        raise JudgeError("; ".join(reasons.values()) + ".")
    raise JudgeError(
        "The CUDA compiler nvcc was not found. It comes with the judge, so run pip install . in "
        "the judge's checkout, or set JUDGE_NVCC to its path."
    )


def wheel_nvcc() -> Path | None:
    places = (Path(folder, "nvidia/cu13/bin/nvcc") for folder in sys.path if folder)
    return next((place for place in places if os.path.isfile(place)), None)


def _candidates() -> Iterator[Path]:
    if explicit := os.environ.get("JUDGE_NVCC"):
        if not (found := shutil.which(explicit)):
            raise JudgeError(f"JUDGE_NVCC names {explicit}, which is not a program that can run.")
        yield Path(found).absolute()
        return
    homes = (os.environ.get("CUDA_HOME"), os.environ.get("CUDA_PATH"))
    names = [*(f"{home}/bin/nvcc" for home in homes if home), "nvcc", "/usr/local/cuda/bin/nvcc"]
    system = (Path(found).resolve() for name in names if (found := shutil.which(name)))
    yield from dict.fromkeys(system)
    if wheel := wheel_nvcc():
        yield wheel


def _mismatch(toolkit: Toolkit, gpu: GpuNeeds) -> str | None:
    """The architecture comes first, because no driver helps a GPU that the toolkit has dropped."""
    driver, cuda = gpu.driver // 1000, f"CUDA {toolkit.version}"
    too_old = f"This GPU (sm_{gpu.architecture}) is too old for {cuda}"
    if gpu.architecture < _OLDEST_ARCHITECTURE:
        return f"{too_old}, and for every toolkit that the judge can use."
    if gpu.architecture < min(toolkit.architectures):
        and_driver = " and a newer NVIDIA driver" * (driver < _OLDEST)
        return f"{too_old}; install a CUDA {_OLDEST} toolkit{and_driver}."
    if gpu.architecture not in toolkit.architectures:
        return f"{cuda} cannot compile for this GPU (sm_{gpu.architecture}); install a newer CUDA."
    if toolkit.major > driver:
        or_toolkit = f", or a CUDA {driver} toolkit" * (driver >= _OLDEST)
        return (
            f"The driver runs only CUDA {driver}, but nvcc is {cuda}; install a newer NVIDIA "
            f"driver{or_toolkit}."
        )
    if toolkit.runtime is None:
        return f"{toolkit.nvcc} has no libcudart beside it; install the CUDA runtime."
    return None


def _why_not(output: str) -> str:
    """With -v, nvcc also prints the commands that it runs. Those lines start with #."""
    if newest := re.search(r"gcc versions later than (\d+)", output):
        return f"it needs g++ {newest[1]} or older; install one, and set CXX to its path"
    if re.search(r"error.*exception specification.*(rsqrt|cospi)", output):
        return "it is too old for this machine's glibc; install CUDA 13.2 or later"
    said = [line.strip() for line in output.splitlines() if line.strip() and line[0] != "#"]
    errors = [line for line in said if re.search(r"\b(error|fatal)\b", line)]
    return (errors or said[-1:] or ["it failed"])[0].rstrip(".")


@functools.cache
def _probe(nvcc: Path, compiler: str) -> Toolkit:
    """Compile a small kernel, once for each pair of compilers."""
    banner = run_tool([nvcc, "--version"]).output
    version = re.search(r"release [\d.]+, V([\d.]+)", banner)
    if not version:
        raise _UnusableError("does not report an nvcc version")
    if int(version[1].partition(".")[0]) < _OLDEST:
        raise _UnusableError(f"is CUDA {version[1]}; install CUDA {_OLDEST} or later")

    def fill(draft: Path) -> None:
        (draft / "probe.cu").write_text("__global__ void k(float* x) { *x = rsqrtf(*x); }\n")
        command = [str(nvcc), "-v", "-ccbin", compiler, "-c", "probe.cu"]
        run = run_tool(command, cwd=draft, env={**os.environ, "TMPDIR": str(draft)})
        if run.status != 0:
            raise _UnusableError(f"cannot compile with {compiler}: {_why_not(run.output)}")
        top = re.search(r"^#\$ TOP=(.+)$", run.output, re.M)
        includes = re.findall(r'"-I([^"]+)"', run.output)
        listed = run_tool([nvcc, "--list-gpu-code"]).output
        facts = _Facts(
            root=top[1].strip() if top else "/usr",
            includes=[*includes, "/usr/include"],
            architectures=tuple(int(number) for number in re.findall(r"sm_(\d+)", listed)),
        )
        (draft / "toolkit.json").write_bytes(msgspec.json.encode(facts))
        (draft / "probe.o").unlink()

    key = content_key([str(nvcc), banner, compiler_banner(compiler)])
    stored = cached("toolkits", key, fill) / "toolkit.json"
    facts = msgspec.json.decode(stored.read_bytes(), type=_Facts)
    root = Path(facts.root).resolve()
    folders = (Path(folder).resolve() for folder in facts.includes)
    include = next((folder for folder in folders if (folder / "cuda_runtime.h").is_file()), None)
    if include is None:
        raise _UnusableError("has no cuda_runtime.h beside it")
    name = f"libcudart.so.{version[1].partition('.')[0]}"
    runtimes = [include.parent / "lib" / name, root / "lib64" / name]
    runtimes += Path("/usr/lib").glob(f"*-linux-gnu/{name}")
    runtime = next((path for path in runtimes if path.is_file()), None)
    return Toolkit(nvcc, version[1], root, include, runtime, facts.architectures, compiler)
