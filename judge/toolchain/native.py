"""Building the judge's own C++ into shared libraries, once for each machine."""

import functools
import os
import platform
import shutil
import threading
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import cached, content_key
from judge.sandbox.process import run_tool

SOURCE_SUFFIXES = {".cpp", ".h", ".inc", ".map"}
_CACHES = ("ccache", "sccache", "distcc", "icecc")


def host_compiler() -> str:
    """`CXX`, else the g++ on the PATH."""
    name = os.environ.get("CXX") or "g++"
    if path := shutil.which(name):
        return path
    raise JudgeError(
        f"The C++ compiler {name} was not found; install it (on Debian or Ubuntu: "
        "sudo apt install g++), or set CXX to its path."
    )


def uncached_compiler() -> str:
    """The real compiler behind ccache or a similar tool, whose store is outside the sandbox."""
    chosen = host_compiler()
    folders = os.environ.get("PATH", os.defpath).split(os.pathsep)
    namesakes = (shutil.which(os.path.basename(chosen), path=folder) for folder in folders)
    real = (
        path for path in (chosen, *namesakes) if path and Path(path).resolve().name not in _CACHES
    )
    return next(real, chosen)


@functools.cache
def compiler_banner(compiler: str) -> str:
    return run_tool([compiler, "--version"]).output


@functools.cache
def compiler_libraries(compiler: str) -> tuple[Path, ...]:
    """The C++ libraries that this compiler's products need, in the order in which they load.

    The loader would not find those of a g++ from conda or a module. And in conda's Python it would
    take conda's, which may be too old for the system's g++.
    """
    names = ("libgcc_s.so.1", "libstdc++.so.6")
    found = (run_tool([compiler, f"-print-file-name={name}"]).output.strip() for name in names)
    return tuple(Path(path).resolve() for path in found if os.path.isabs(path))


def shared_library(
    name: str,
    folder: Path,
    flags: Sequence[str],
    *,
    link_flags: Sequence[str] = (),
    joined: Mapping[str, Sequence[str]] | None = None,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> Path:
    """`lib<name>.so`, built from every .cpp file under `folder` unless it is cached.

    The key covers the processor's features, so `-march=native` is safe on a shared home folder.
    Each sub-folder in `joined` is compiled as one unit, with the extra flags given there. That is
    quicker, because the headers are read once, but its files must not share private names.
    `progress(done, total)` is called only when something is really built.
    """
    compiler = host_compiler()
    files = sorted(path for path in folder.rglob("*") if path.suffix in SOURCE_SUFFIXES)
    sources = [path.relative_to(folder) for path in files if path.suffix == ".cpp"]
    joined = joined or {}
    units = [
        [*extra, *_as_one_unit([s for s in sources if s.parts[0] == part])]
        for part, extra in joined.items()
    ]
    units += [[str(source)] for source in sources if source.parts[0] not in joined]
    key = content_key(
        [compiler_banner(compiler), _processor(), *flags, *link_flags, repr(joined)]
        + [part for f in files for part in (str(f.relative_to(folder)), f.read_bytes())]
    )
    abandon = cancel or threading.Event()

    def run(*arguments: str | Path, scratch: Path) -> None:
        environment = {**os.environ, "TMPDIR": str(scratch)}
        command = [compiler, *arguments]
        tool = run_tool(command, cwd=folder, env=environment, timeout=1800, cancel=abandon)
        if tool.status != 0:
            raise JudgeError(f"{compiler} could not build the judge's {name}:\n{tool.output}")

    def fill(draft: Path) -> None:
        objects = [draft / f"{index}.o" for index in range(len(units))]
        common = ["-std=c++20", "-fPIC", "-I.", *flags]
        with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
            jobs = [
                pool.submit(run, *common, "-c", *unit, "-o", product, scratch=draft)
                for unit, product in zip(units, objects, strict=True)
            ]
            try:
                for done, job in enumerate(jobs):
                    if progress:
                        progress(done, len(jobs))
                    job.result()
            except BaseException:
                abandon.set()
                pool.shutdown(cancel_futures=True)
                raise
        # The linker keeps the first copy of an inline function, so the first of `joined` goes last.
        run(
            "-shared", *reversed(objects), *link_flags, "-o", draft / f"lib{name}.so", scratch=draft
        )
        for product in objects:
            product.unlink()

    return cached(name, key, fill) / f"lib{name}.so"


def _as_one_unit(sources: Sequence[Path]) -> list[str]:
    """Compiler arguments that parse the headers of these files once between them."""
    *first, last = map(str, sources)
    return [*(part for source in first for part in ("-include", source)), last]


@functools.cache
def _processor() -> str:
    with open("/proc/cpuinfo") as info:
        features = next((line for line in info if line.startswith(("flags", "Features"))), "")
    return platform.machine() + features
