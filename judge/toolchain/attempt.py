"""One run of a compiler on a copy of the source, in the sandbox."""

import dataclasses
import functools
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.sandbox.process import ToolRun, run_tool
from judge.toolchain import compiler_sandbox
from judge.toolchain.diagnostics import Diagnostic, parse_diagnostics, tool_messages
from judge.toolchain.side_by_side import side_by_side
from judge.toolchain.source import Source
from judge.toolchain.symbols import SIGNATURE_PROBE, demangle

COMPILE_SECONDS = 300  # by the clock. A busy machine can pass this, so it decides no verdict

_LEAST_ROOM = 1 << 20  # bytes
_MACHINE_TROUBLE = re.compile(
    r"No space left|Disk quota|Cannot allocate memory|[Oo]ut of memory|died due to signal|Killed"
    r"|unable to execute command|command failed due to signal"  # clang's driver, after a crash
)


@dataclass(frozen=True)
class Options:
    """What may differ between two attempts to compile the same source."""

    architecture: str  # such as 80 or 90a
    standard: int = 17  # of C++
    device_runtime: bool = False  # whether kernels may launch kernels, whatever the problem says
    device_only: bool = False  # a quick check, which makes no library
    stand_ins: Path | None = None  # a folder of headers for libraries that are not installed
    unused_symbols: tuple[str, ...] = ()  # which the library must load without


@dataclass(frozen=True)
class Compiler:
    name: str
    identity: str
    # Given the files to compile, the main one first, and a folder for the products.
    command: Callable[[Options, Sequence[Path], Path], list[str]]
    paths: tuple[Path, ...]  # all that it reads, except for the system's folders and the source
    is_nvcc: bool = False


@dataclass(frozen=True)
class KernelResources:
    registers: int
    spill_bytes: int
    shared_bytes: int
    stack_bytes: int  # of local memory for each thread, spills included


@dataclass(frozen=True)
class Attempt:
    options: Options
    root: Path  # of the copy of the source
    products: Path
    run: ToolRun
    diagnostics: tuple[Diagnostic, ...]
    over_limit: bool = False  # whether one of the sandbox's limits stopped it

    @property
    def succeeded(self) -> bool:
        return self.run.status == 0

    @property
    def errors(self) -> list[Diagnostic]:
        return [found for found in self.diagnostics if found.severity == "error"]

    @property
    def kernels(self) -> dict[str, KernelResources]:
        """By mangled name, from the report of ptxas."""

        def numbers(pattern: str, text: str) -> list[int]:
            """The kernel's comes first, and then those of the functions that it calls."""
            return [int(found) for found in re.findall(pattern, text)] or [0]

        return {
            section.partition("'")[0]: KernelResources(
                numbers(r"Used (\d+) registers", section)[0],
                sum(numbers(r"(\d+) bytes spill stores", section)),
                numbers(r"(\d+) bytes smem", section)[0],
                max(numbers(r"(\d+) bytes (?:stack frame|cumulative stack)", section)),
            )
            for section in self.run.output.split("Compiling entry function '")[1:]
        }


@dataclass(frozen=True)
class Compilation:
    """A source and a compiler. Each attempt has its own folder, so several can run at once."""

    source: Source
    compiler: Compiler
    scratch: Path
    cancel: threading.Event | None

    def attempt(self, options: Options) -> Attempt:
        """Raises JudgeError if the compiler failed because of the machine."""
        text = self.source.texts[self.source.main]
        probe = "\n" if options.device_only else SIGNATURE_PROBE
        made = self._run(options, text + probe, self.source.units)
        if made.succeeded:
            return made
        if limit := compiler_sandbox.exceeded_limit(made.run):
            return dataclasses.replace(made, diagnostics=(limit,), over_limit=True)
        if "judge-signature-probe" in made.run.output:  # solve is overloaded, or a brace is open
            made = self._run(options, text + "\n", self.source.units)
        if not made.succeeded:
            self._check_room()
            compiler_sandbox.check_works(made.run, lambda: self._run(options, "\n", ()).run)
            if made.run.status is None:
                name = self.compiler.name
                raise JudgeError(f"{name} did not finish within {COMPILE_SECONDS} seconds.")
            if _MACHINE_TROUBLE.search(tool_messages(made.run.output)):
                raise self.unexplained(made)
        return made

    def unexplained(self, failed: Attempt) -> JudgeError:
        last = (failed.run.output.strip().splitlines() or [f"status {failed.run.status}"])[-1]
        name = self.compiler.name
        return JudgeError(f"{name} failed for a reason outside the submission: {last}")

    def _run(self, options: Options, main_text: str, units: Sequence[str]) -> Attempt:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        root, products = folder / "source", folder / "products"
        products.mkdir()
        for staged, text in {**self.source.texts, self.source.main: main_text}.items():
            (root / staged).parent.mkdir(parents=True, exist_ok=True)
            (root / staged).write_text(text, encoding="utf-8")
        files = [root / self.source.main]
        for number, unit in enumerate(units):
            # nvcc names its products after its inputs, so these names must all differ.
            files.append(folder / f"judge_unit_{number}.cu")
            wrapper = f'#define main judge_main_{number}\n#include "{root / unit}"\n'
            files[-1].write_text(wrapper, encoding="utf-8", errors="surrogateescape")
        paths = (*self.compiler.paths, *filter(None, [options.stand_ins]))
        command = self.compiler.command(options, files, products)
        environment = compiler_sandbox.environment(products)
        confined = functools.partial(
            run_tool,
            cwd=root,
            env=environment,
            timeout=COMPILE_SECONDS,
            cancel=self.cancel,
            policy=compiler_sandbox.policy(folder, paths),
        )
        quicker = self.compiler.is_nvcc and side_by_side(command, root, environment, products)
        run = confined(quicker or command)
        if quicker and run.status not in (0, 1, None):
            run = confined(command)
        elif quicker and run.status == 1:  # nvcc would not have begun the device's pass
            for preprocessed in products.glob("*.cpp1.ii"):
                preprocessed.unlink()
        output = run.output.replace(f"{root}/", "").replace(f"{products}/", "")
        for file, staged in zip(files, (self.source.main, *units), strict=True):
            output = output.replace(f"'{file.stem}.o'", staged)  # in the messages of nvlink
        diagnostics = map(_demangled, parse_diagnostics(output, self.source.texts))
        return Attempt(options, root, products, run, tuple(diagnostics))

    def _check_room(self) -> None:
        """On a full disk the compiler's own message is lost, and it may blame a truncated file."""
        disk = shutil.disk_usage(self.scratch)
        if disk.total and disk.free < _LEAST_ROOM:
            raise JudgeError(
                f"The compiler has no room in {self.scratch.parent}; free some space, or set "
                "TMPDIR to another folder."
            )


def _demangled(found: Diagnostic) -> Diagnostic:
    """ptxas and nvlink name functions by their symbols."""
    message = re.sub(
        r"(?<=')(?:_Z|__nv_static_)\w+", lambda name: demangle([name[0]])[0], found.message
    )
    return dataclasses.replace(found, message=message)
