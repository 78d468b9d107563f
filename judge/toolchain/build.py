"""Compiling a submission with nvcc, through the cache."""

import dataclasses
import enum
import functools
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from judge.files.cache import Lease, content_key, leased
from judge.toolchain import compiler_sandbox
from judge.toolchain.attempt import Attempt, Compilation, Compiler, KernelResources, Options
from judge.toolchain.diagnostics import Diagnostic
from judge.toolchain.libraries import libraries_present, libraries_reached
from judge.toolchain.linkage import UNLINKED, Linkage, empty_runtime
from judge.toolchain.musa_names import musa_headers
from judge.toolchain.nvcc import MIXED_VERSIONS, Toolkit
from judge.toolchain.port import code_only
from judge.toolchain.ptx_link import link_ptx
from judge.toolchain.retries import retry, target_name
from judge.toolchain.source import Source
from judge.toolchain.stand_ins import may_have_caused, write_stand_ins
from judge.toolchain.symbols import Symbols, host_library, list_symbols

HEADERS = Path(__file__).parent / "headers"

_FLAGS = (
    "--expt-relaxed-constexpr",  # allows std::max in a kernel, as PyTorch and others do
    MIXED_VERSIONS,
    *("-lineinfo", "-Xptxas", "-v"),
    # Host code stays unoptimised, as by nvcc's default, so a fault in it shows at its line.
    # With DWARF 5 and a section for each function, addr2line 2.40 names the wrong file.
    *("-Xcompiler", "-fPIC,-gdwarf-4,-g1,-ffunction-sections,-fdata-sections"),
    # A learner's own `read` or `error` must not bind to the C library's.
    *("-Xlinker", "-Bsymbolic"),
)
# --extended-lambda adds half to the time of a small build, so it is left out unless a lambda could
# be marked __device__. The mark may be a macro, so any word after the brackets counts.
_MARKED_LAMBDA = re.compile(
    r"(?<!\])\]\s*(?:<[^;{}]{0,200}>\s*)?[A-Za-z_][\w\s]*[({<]|EXTENDED_LAMBDA"
)
_LIBRARY_NAME = re.compile(r'"(?:[cm]ublas|[nm]ccl|[CM]UBLAS_|[NM]CCL_)\w+" is undefined')


class Need(enum.StrEnum):
    """What a source needs in order to compile, and that the device or the problem does not give."""

    NEWER_GPU = enum.auto()
    DYNAMIC_PARALLELISM = enum.auto()
    WHOLE_LIBRARY = enum.auto()  # or else one of the library's names is misspelt


@dataclass(frozen=True)
class Build:
    source: Source
    folder: Path
    succeeded: bool
    source_root: str  # where the staged files were, as the PTX and the debug information name it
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


@dataclass(frozen=True)
class Outcome:
    """The attempt that counts, and what else was learnt about the source."""

    attempt: Attempt
    needs: Need | None = None
    libraries: frozenset[str] = frozenset()
    symbols: str = ""  # of the attempt's library, if they have been listed already


class _Record(msgspec.Struct):
    """A cache entry's build.json."""

    succeeded: bool
    source_root: str
    diagnostics: tuple[Diagnostic, ...]
    symbols: str
    kernels: dict[str, KernelResources]
    needs: Need | None
    libraries: frozenset[str]


def compile_source(
    source: Source,
    toolkit: Toolkit,
    architecture: int,
    cancel: threading.Event | None = None,
    defines: Sequence[str] = (),
    *,
    linkage: Linkage = UNLINKED,
) -> Build:
    """Build for a GPU's architecture. The CUDA runtime stays unlinked, for the worker to choose."""
    nvcc = _nvcc(source, toolkit, defines, linkage)
    first = Options(target_name(architecture), device_runtime=linkage.device_runtime)
    return build_with(
        nvcc, source, first, lambda job: _compile(job, first, toolkit, linkage), cancel
    )


def build_with(
    compiler: Compiler,
    source: Source,
    first: Options,
    run: Callable[[Compilation], Outcome],
    cancel: threading.Event | None,
) -> Build:
    """`run` is called only if the build is not in the cache."""

    def fill(draft: Path) -> None:
        with tempfile.TemporaryDirectory(prefix="judge-build-") as scratch:
            job = Compilation(source, compiler, Path(scratch).resolve(), cancel)
            _store(job, run(job), draft)

    parts = [_own_digest(), compiler.identity, repr(first), compiler_sandbox.key(), source.digest]
    lease = leased("builds", content_key(parts), fill)
    record = msgspec.json.decode((lease.folder / "build.json").read_bytes(), type=_Record)
    return Build(
        source=source,
        folder=lease.folder,
        succeeded=record.succeeded,
        source_root=record.source_root,
        diagnostics=record.diagnostics,
        symbols=Symbols.parse(record.symbols),
        kernels=record.kernels,
        needs=record.needs,
        libraries=record.libraries,
        lease=lease,
    )


def _nvcc(source: Source, toolkit: Toolkit, defines: Sequence[str], linkage: Linkage) -> Compiler:
    flags = [*_FLAGS, *linkage.flags, *(f"-D{define}" for define in defines)]
    if any(_MARKED_LAMBDA.search(code_only(text)) for text in source.texts.values()):
        flags.append("--extended-lambda")
    headers = [HEADERS]
    if source.language == "musa":
        flags += ["-include", "musa_runtime.h"]
    if source.language == "musa" or linkage.is_program:
        headers.append(musa_headers(toolkit))
    flags += [f"-I{folder}" for folder in source.include_folders]
    no_runtime = empty_runtime()

    def command(options: Options, files: Sequence[Path], products: Path) -> list[str]:
        words = [str(toolkit.nvcc), "-ccbin", toolkit.host_compiler, *flags]
        words += [f"-I{folder}" for folder in headers]
        words += [f"-std=c++{options.standard}", "--keep", "--keep-dir", str(products)]
        words += ["-gencode", f"arch=compute_{options.architecture},code=sm_{options.architecture}"]
        words += [] if options.device_runtime else ["--cudadevrt", "none"]
        if options.device_runtime or source.units:
            # nvcc links device code only if it links a host runtime too, so it gets an empty one.
            words += ["-rdc=true", "-cudart", "shared", f"-L{no_runtime}"]
        else:
            words += ["-cudart", "none"]
        if linkage.is_program:
            words += _own_file_names(source, files[0])
        if options.stand_ins:
            words += ["-Xcompiler", f"-idirafter,{options.stand_ins}"]
        for symbol in options.unused_symbols:
            words += ["-Xlinker", f"--defsym={symbol}=0"]
        if options.device_only:
            return [*words, "-cubin", "--output-directory", str(products), *map(str, files)]
        return [*words, "-shared", "-o", str(products / "solution.so"), *map(str, files)]

    paths = (*compiler_sandbox.compiler_paths(toolkit), *headers, *linkage.paths, no_runtime)
    name = [source.path.name] if linkage.is_program else []
    identity = content_key([toolkit.identity, *flags, *name])
    return Compiler("nvcc", identity, command, paths, is_nvcc=True)


def _own_file_names(source: Source, main: Path) -> list[str]:
    """Flags that make __FILE__ the file's own name. nvcc hands them to a shell unquoted."""
    root = main.parents[len(Path(source.main).parts) - 1]
    pairs = (f"{root}/=", f"{main}={source.path.name}")
    plain = (pair for pair in pairs if re.fullmatch(r"[\w./-]+=[\w.-]*", pair, re.ASCII))
    return [word for pair in plain for word in ("-Xcompiler", f"-fmacro-prefix-map={pair}")]


def _compile(job: Compilation, first: Options, toolkit: Toolkit, linkage: Linkage) -> Outcome:
    made, valid_with = retry(job, job.attempt(first), toolkit)
    if linkage.has_partial_headers and made.errors and _LIBRARY_NAME.search(made.errors[0].message):
        return Outcome(made, Need.WHOLE_LIBRARY)
    stand_ins, settled = job.scratch / "stand-ins", made.succeeded or made.over_limit
    if not (settled or linkage.is_program) and write_stand_ins(job.source, stand_ins):
        options = dataclasses.replace(first, stand_ins=stand_ins)
        again, again_valid_with = retry(job, job.attempt(options), toolkit)
        doubtful = again.errors and may_have_caused(again.errors[0], job.source)
        if again_valid_with or not doubtful:
            made, valid_with = again, again_valid_with
    if made.succeeded:
        return Outcome(made) if linkage.is_program else _with_libraries(job, made)
    if valid_with is None:
        return Outcome(made)
    same_gpu = valid_with.architecture == first.architecture
    return Outcome(made, Need.DYNAMIC_PARALLELISM if same_gpu else Need.NEWER_GPU)


def _with_libraries(job: Compilation, made: Attempt) -> Outcome:
    symbols = Symbols.parse(listed := list_symbols(made.products / "solution.so"))
    if not (present := libraries_present(symbols, made.kernels)):
        return Outcome(made, symbols=listed)
    objects = sorted(made.products.glob("*.o"))
    reached = libraries_reached(objects, present, device_launches=made.options.device_runtime)
    if unused := sorted(name for name in symbols.needed if host_library(name) in present - reached):
        made = job.attempt(dataclasses.replace(made.options, unused_symbols=tuple(unused)))
    return Outcome(made, libraries=reached)


def _store(job: Compilation, outcome: Outcome, draft: Path) -> None:
    made, symbols = outcome.attempt, ""
    if made.succeeded:
        library = shutil.copyfile(made.products / "solution.so", draft / "solution.so")
        symbols = outcome.symbols or list_symbols(library)
        if modules := sorted(made.products.glob("*.ptx")):
            ptx = link_ptx([module.read_text(errors="replace") for module in modules])
            (draft / "solution.ptx").write_text(ptx, encoding="utf-8")
    elif not made.errors:  # a failure is the submission's only if the compiler said why
        raise job.unexplained(made)
    record = _Record(
        succeeded=made.succeeded,
        source_root=str(made.root),
        diagnostics=made.diagnostics,
        symbols=symbols,
        kernels=made.kernels,
        needs=outcome.needs,
        libraries=outcome.libraries,
    )
    (draft / "build.json").write_bytes(msgspec.json.encode(record))


@functools.cache
def _own_digest() -> str:
    """Of this package, because its code and its headers decide what a build holds."""
    folder = Path(__file__).parent
    files = sorted([*folder.glob("*.py"), *folder.glob("headers/*")])
    return content_key(part for file in files for part in (file.name, file.read_bytes()))
