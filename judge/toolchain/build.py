"""Compiling a submission with nvcc, through the content-keyed cache."""

import enum
import functools
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from judge.errors import JudgeError
from judge.files.cache import Lease, content_key, leased
from judge.sandbox.process import ToolRun, run_tool
from judge.toolchain import compiler_sandbox
from judge.toolchain.diagnostics import Diagnostic, parse_diagnostics
from judge.toolchain.linkage import Linkage
from judge.toolchain.musa_names import musa_headers
from judge.toolchain.nvcc import Toolkit
from judge.toolchain.source import Source
from judge.toolchain.symbols import SIGNATURE_PROBE, Symbols, list_symbols

COMPILE_SECONDS = 300
_LAYOUT = "1"  # of a cache entry
_LEAST_ROOM = 1 << 20  # bytes
HEADERS = Path(__file__).parent / "headers"
_MACHINE_TROUBLE = re.compile(
    r"No space left|Disk quota|Cannot allocate memory|[Oo]ut of memory|died due to signal|Killed"
    r"|unable to execute command|command failed due to signal"  # clang's driver, after a crash
)


@dataclass(frozen=True)
class KernelResources:
    registers: int
    spill_bytes: int
    shared_bytes: int


class Need(enum.StrEnum):
    """What a source needs in order to compile, and that the device or the problem does not give."""

    NEWER_GPU = enum.auto()
    DYNAMIC_PARALLELISM = enum.auto()


@dataclass(frozen=True)
class Build:
    source: Source
    folder: Path
    succeeded: bool
    source_root: str  # where the staged files lay, as the PTX and the debug information name it
    diagnostics: tuple[Diagnostic, ...]
    symbols: Symbols
    kernels: dict[str, KernelResources]  # by mangled name
    needs: Need | None = None  # only if it failed, and does compile with this
    libraries: frozenset[str] = frozenset()  # those that solve can reach: cub, thrust, cublas...
    lease: Lease | None = field(default=None, repr=False, compare=False)  # keeps `folder` cached

    @property
    def library(self) -> Path:
        return self.folder / "solution.so"

    @property
    def ptx(self) -> str:
        return (self.folder / "solution.ptx").read_text(errors="replace")


class _Record(msgspec.Struct):
    """A cache entry's build.json."""

    succeeded: bool
    source_root: str
    diagnostics: tuple[Diagnostic, ...]
    symbols: str
    kernels: dict[str, KernelResources]


@dataclass(frozen=True)
class Compiler:
    """How to turn one staged file into solution.so."""

    name: str
    identity: str
    command: Callable[[Path, Path], list[str]]  # given the main file and a folder for products
    products: tuple[str, ...]
    paths: tuple[Path, ...]  # all that it reads, the system's folders and the source aside


def compile_source(
    source: Source,
    toolkit: Toolkit,
    architecture: int,
    cancel: threading.Event | None = None,
    defines: Sequence[str] = (),
    *,
    linkage: Linkage | None = None,
) -> Build:
    """Build for `sm_<architecture>`. The CUDA runtime stays unlinked, for the worker to choose."""
    linkage = linkage or source.linkage
    flags = [
        *("-std=c++17", "-lineinfo"),
        *("-gencode", f"arch=compute_{architecture},code=sm_{architecture}", "-Xptxas", "-v"),
        *("-shared", *linkage.flags),
        # Host code stays unoptimised, as by nvcc's default, so a fault in it shows at its line.
        *("-Xcompiler", "-fPIC,-g1"),
        # A learner's own `read` or `error` must not bind to the C library's.
        *("-Xlinker", "-Bsymbolic"),
        *(f"-D{define}" for define in defines),
    ]
    headers = [HEADERS, *([musa_headers(toolkit)] if source.language == "musa" else [])]
    if source.language == "musa":
        flags += ["-include", "musa_runtime.h"]
    identity = content_key([toolkit.identity, *flags, *map(_folder_digest, headers)])
    includes = [f"-I{folder}" for folder in (*source.include_folders, *headers)]

    def command(main: Path, products: Path) -> list[str]:
        return [
            *(str(toolkit.nvcc), "-ccbin", toolkit.host_compiler, *flags, *includes),
            *("--keep", "--keep-dir", str(products), "-o", str(products / "solution.so")),
            str(main),
        ]

    paths = (*compiler_sandbox.compiler_paths(toolkit), *headers, *linkage.paths)
    nvcc = Compiler("nvcc", identity, command, ("solution.so", "solution.ptx"), paths)
    return build_with(nvcc, source, cancel)


def build_with(compiler: Compiler, source: Source, cancel: threading.Event | None = None) -> Build:
    key = content_key(
        [_LAYOUT, compiler.identity, compiler_sandbox.key(), source.digest, SIGNATURE_PROBE]
    )
    lease = leased("builds", key, lambda draft: _compile(source, compiler, draft, cancel))
    record = msgspec.json.decode((lease.folder / "build.json").read_bytes(), type=_Record)
    symbols = Symbols.parse(record.symbols)
    libraries = symbols.host_libraries()
    for kernel in record.kernels:
        if re.match(r"_ZN(3cub|6thrust)", kernel) and "EmptyKernel" not in kernel:
            libraries.add("thrust" if "6thrust" in kernel else "cub")
    return Build(
        *(source, lease.folder, record.succeeded, record.source_root, record.diagnostics),
        *(symbols, record.kernels),
        libraries=frozenset(libraries),
        lease=lease,
    )


@functools.cache
def _folder_digest(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return content_key(part for file in files for part in (file.name, file.read_bytes()))


def _compile(
    source: Source, compiler: Compiler, draft: Path, cancel: threading.Event | None
) -> None:
    with tempfile.TemporaryDirectory(prefix="judge-build-") as name:
        scratch = Path(name).resolve()
        root, products = scratch / "source", scratch / "products"
        products.mkdir()
        for staged, text in source.texts.items():
            (root / staged).parent.mkdir(parents=True, exist_ok=True)
            (root / staged).write_text(text, encoding="utf-8")

        def attempt(text: str) -> tuple[ToolRun, list[Diagnostic]]:
            (root / source.main).write_text(text, encoding="utf-8")
            run = run_tool(
                compiler.command(root / source.main, products),
                cwd=root,
                env={"PATH": os.environ.get("PATH", os.defpath), "TMPDIR": str(products)},
                timeout=COMPILE_SECONDS,
                cancel=cancel,
                policy=compiler_sandbox.policy(scratch, compiler.paths, COMPILE_SECONDS),
            )
            return run, parse_diagnostics(run.output.replace(f"{root}/", ""), source.texts)

        run, diagnostics = attempt(source.texts[source.main] + SIGNATURE_PROBE)
        if "judge-signature-probe" in run.output and run.status != 0:
            # An overloaded solve, or a brace left open.
            run, diagnostics = attempt(source.texts[source.main] + "\n")
        if run.status:
            _check_room(scratch)
            diagnostics = compiler_sandbox.explain(run, lambda: attempt("\n")[0]) or diagnostics
        _check_decided(compiler.name, run, diagnostics)
        symbols = ""
        if run.status == 0:
            for product in compiler.products:
                shutil.copyfile(products / product, draft / product)
            symbols = list_symbols(draft / "solution.so")
    record = _Record(
        run.status == 0, str(root), tuple(diagnostics), symbols, _resources(run.output)
    )
    (draft / "build.json").write_bytes(msgspec.json.encode(record))


def _check_room(scratch: Path) -> None:
    """On a full disk the compiler's own complaint is lost, and it may blame a truncated file."""
    disk = shutil.disk_usage(scratch)
    if disk.total and disk.free < _LEAST_ROOM:
        raise JudgeError(
            f"The compiler has no room in {scratch.parent}; free some, or set TMPDIR to another "
            "folder."
        )


def _check_decided(name: str, run: ToolRun, diagnostics: list[Diagnostic]) -> None:
    """A failure is the submission's only if the compiler finished, and said why."""
    if run.status is None:
        raise JudgeError(f"{name} did not finish within {COMPILE_SECONDS} seconds.")
    errors = [diagnostic for diagnostic in diagnostics if diagnostic.severity == "error"]
    quoted = (line for line in run.output.splitlines() if not line.startswith(" "))
    if run.status != 0 and (not errors or any(_MACHINE_TROUBLE.search(line) for line in quoted)):
        last = (run.output.strip().splitlines() or [f"status {run.status}"])[-1]
        raise JudgeError(f"{name} failed for a reason outside the submission: {last}")


def _resources(output: str) -> dict[str, KernelResources]:
    def number(pattern: str, text: str) -> int:
        return int(found[1]) if (found := re.search(pattern, text)) else 0

    kernels = {}
    for section in output.split("Compiling entry function '")[1:]:
        kernels[section.partition("'")[0]] = KernelResources(
            number(r"Used (\d+) registers", section),
            number(r"(\d+) bytes spill stores", section),
            number(r"(\d+) bytes smem", section),
        )
    return kernels
