"""`assembly`: what the compiler made of a file, with the source line of each instruction."""

import dataclasses
import json
import re
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from judge.errors import UsageError
from judge.grading.compile.builds import linkage_for
from judge.grading.compile.checks import failed_build
from judge.grading.events import Event, OnEvent, Step
from judge.grading.scope import Scope
from judge.grading.stage import Failure, placed
from judge.i18n import _
from judge.problem.model import LIBRARIES, Problem
from judge.result import Finding, Verdict
from judge.runner.targets import choose_targets
from judge.sim.ptx.places import Cursor, learner_files, own_places
from judge.sim.ptx.syntax import Loc
from judge.toolchain.build import Build
from judge.toolchain.languages import Nvcc, language_of
from judge.toolchain.nvcc import Toolkit
from judge.toolchain.retries import target_name
from judge.toolchain.sass import disassemble, files_named
from judge.toolchain.source import Source
from judge.toolchain.symbols import short_names

SCHEMA = 1

_PTX_FILE = re.compile(r'^\s*\.file\s+(\d+)\s+"(.*?)"', re.M)
_PTX_FUNCTION = re.compile(
    r"^(?:\.\w+ )?\.(?:entry|func)\s+(?:\([^)]*\)\s*)?([\w$]+)[^{;]*\{$(.*?)^\}$", re.M | re.S
)
_PTX_POSITION = re.compile(r"(?:\.loc|inlined_at)\s+(\d+) (\d+) (\d+)")


@dataclass(frozen=True)
class Row:
    kernel: str  # the name of the KernelListing that holds it
    file: str | None  # None for a label, and for code that has no line in the user's files
    line: int | None
    text: str  # an instruction, or a label with its colon
    address: int | None = None  # of a SASS instruction, in bytes


@dataclass(frozen=True)
class KernelListing:
    """A kernel, or a device function that was not inlined. Only kernels have resources."""

    name: str
    symbol: str  # mangled
    registers: int | None
    spill_bytes: int | None  # the size of all its spill stores
    shared_bytes: int | None  # static
    rows: tuple[Row, ...]


@dataclass(frozen=True)
class Listing:
    problem: str
    file: str
    language: str  # sass or ptx
    architecture: str  # such as sm_80
    verdict: Verdict | None = None  # set if the file did not compile
    findings: tuple[Finding, ...] = ()
    kernels: tuple[KernelListing, ...] = ()
    texts: Mapping[str, str] = field(default_factory=dict)  # the source, by file

    def to_json(self) -> str:
        fields = dataclasses.asdict(self)
        del fields["texts"]
        return json.dumps({"schema": SCHEMA, **fields})


def assembly(
    problem: Problem,
    source: Source,
    device: str = "auto",
    on_event: OnEvent | None = None,
    cancel: threading.Event | None = None,
    *,
    ptx: bool = False,
) -> Listing:
    """The SASS or the PTX of the build that `judge submit` uses. None of the file's code runs."""
    if source.language == "python":
        raise UsageError(_("Only .cu and .mu files can be listed: Python compiles when it runs."))
    targets = choose_targets(device, language_of(source))
    compiler = targets.main.backend.compiler
    if not isinstance(compiler, Nvcc):
        raise UsageError(_("Only what nvcc builds can be listed; use --device sim."))
    if problem.architecture:  # listing it needs no such GPU
        compiler = Nvcc(problem.architecture.number, compiler.needs)
    language = "ptx" if ptx else "sass"
    architecture = f"sm_{target_name(compiler.architecture)}"
    blank = Listing(problem.slug, str(source.path), language, architecture)

    def failed(failure: Failure) -> Listing:
        findings = tuple(placed(finding, source) for finding in failure.findings)
        return dataclasses.replace(blank, verdict=failure.verdict, findings=findings)

    with Scope(on_event, cancel) as scope:
        scope.emit(Event(Step.COMPILING, source.path.name))
        linkage = linkage_for(problem, targets.main.backend)
        build = targets.main.language.build(source, compiler, linkage, scope.cancel)
        if not build.succeeded:
            return failed(failed_build(build, problem, LIBRARIES))
        code = _ptx(build) if ptx else _sass(build, compiler.toolkit, scope.cancel)
    return dataclasses.replace(
        blank,
        kernels=tuple(_listings(build, code)),
        texts={str(source.origins[staged]): text for staged, text in source.texts.items()},
    )


def _listings(build: Build, code: Mapping[str, list[Row]]) -> Iterator[KernelListing]:
    """In the order of the source, with the files named as the user named them."""
    origins = {staged: str(origin) for staged, origin in build.source.origins.items()}
    names = dict(zip(code, short_names(list(code)), strict=True))

    def first_place(symbol: str) -> tuple[bool, str, int, str]:
        row = next((row for row in code[symbol] if row.file and row.line), Row("", "", 0, ""))
        return not row.file, row.file or "", row.line or 0, symbol

    def renamed(row: Row) -> Row:
        file = origins.get(row.file or "")
        return Row(names[row.kernel], file, row.line if file else None, row.text, row.address)

    for symbol in sorted(code, key=first_place):
        used = build.kernels.get(symbol)
        yield KernelListing(
            names[symbol],
            symbol,
            registers=used.registers if used else None,
            spill_bytes=used.spill_bytes if used else None,
            shared_bytes=used.shared_bytes if used else None,
            rows=tuple(map(renamed, code[symbol])),
        )


def _sass(build: Build, toolkit: Toolkit, cancel: threading.Event) -> dict[str, list[Row]]:
    code = disassemble(build, toolkit, cancel)
    place = own_places(files_named(code), build.source_root)
    return {
        symbol: [Row(symbol, *place(each.positions), each.text, each.address) for each in lines]
        for symbol, lines in code.items()
    }


def _ptx(build: Build) -> dict[str, list[Row]]:
    text = build.ptx
    paths = {int(number): path for number, path in _PTX_FILE.findall(text)}
    files = learner_files(paths, build.source_root)
    return {
        symbol: list(_ptx_rows(symbol, body, Cursor(files)))
        for symbol, body in _PTX_FUNCTION.findall(text)
    }


def _ptx_rows(symbol: str, body: str, cursor: Cursor) -> Iterator[Row]:
    statement = ""  # a call takes several lines
    for line in body.split("\n"):
        text = " ".join(line.partition("//")[0].split())
        if text.startswith(".loc "):
            own, *callers = [(int(f), int(n), int(c)) for f, n, c in _PTX_POSITION.findall(text)]
            cursor.move(Loc(own, callers[0] if callers else None))
        elif text.endswith(":"):
            yield Row(symbol, None, None, text)
        elif text.strip("{}") and not text.startswith(".reg "):
            statement = f"{statement} {text}".lstrip()
            if text.endswith((";", "}")):
                yield Row(symbol, *cursor.place, statement.removesuffix(";"))
                statement = ""
