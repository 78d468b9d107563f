"""Finding the MUSA SDK, and compiling with its mcc. None of this has run against a real SDK."""

import dataclasses
import functools
import glob
import os
import re
import shutil
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import content_key
from judge.sandbox.process import run_tool
from judge.toolchain.attempt import Compilation, Compiler, Options
from judge.toolchain.build import HEADERS, Build, Outcome, build_with
from judge.toolchain.libraries import libraries_present
from judge.toolchain.port import port
from judge.toolchain.source import Source
from judge.toolchain.symbols import Symbols, list_symbols

NO_SDK = "The MUSA SDK was not found; install it, or set MUSA_HOME to its folder."

_HOMES = ("MUSA_HOME", "MUSA_PATH", "MUSA_INSTALL_PATH")
_USUAL_PLACES = ("/usr/local/musa", "/opt/musa")
_PROBE = 'extern "C" __global__ void probe(float* x) { *x = 1; }\n'


@dataclass(frozen=True)
class Sdk:
    root: Path
    banner: str

    @property
    def mcc(self) -> Path:
        return self.root / "bin" / "mcc"

    @property
    def version(self) -> str:
        """The version of mcc, which may differ from the SDK's. SDK 3.1 gives only clang's."""
        if own := re.search(r"^mcc version (\S+)", self.banner, re.M):
            return own[1]
        return "clang " + self.banner.partition("clang version")[2].split()[0]

    @property
    def runtime(self) -> Path:
        """libmusart. Its folder is usually not on the loader's path."""
        for folder in ("lib", "lib64"):
            if found := sorted((self.root / folder).glob("libmusart.so*")):
                return found[0]
        raise JudgeError(f"The MUSA SDK in {self.root} has no libmusart.so; install its runtime.")


def find_sdk() -> Sdk | None:
    for root in dict.fromkeys(_roots()):
        if banner := _banner(root / "bin" / "mcc"):
            return Sdk(root, banner)
    return None


def _roots() -> Iterator[Path]:
    yield from (Path(os.environ[home]).resolve() for home in _HOMES if os.environ.get(home))
    if on_path := shutil.which("mcc"):
        yield Path(on_path).resolve().parents[1]
    yield from (Path(place).resolve() for place in _USUAL_PLACES)
    versioned = glob.glob(f"{_USUAL_PLACES[0]}-*")
    yield from map(Path, sorted(versioned, key=_numbers, reverse=True))


def _numbers(name: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", name)]


@functools.cache
def _banner(mcc: Path) -> str | None:
    """None unless this is MUSA's mcc. MATLAB also has an mcc, without MUSA's headers."""
    if not (mcc.parents[1] / "include" / "musa_runtime.h").is_file():
        return None
    try:
        run = run_tool([mcc, "--version"], timeout=60)
    except OSError:
        return None
    return run.output if run.status == 0 and re.search(r"clang version \S", run.output) else None


def compile_musa(
    source: Source, sdk: Sdk, architecture: int, cancel: threading.Event | None = None
) -> Build:
    """Build for `mp_<architecture>`. A CUDA source, such as a baseline, is converted first."""
    if source.language == "cuda":
        texts = {name: port(text, "musa") for name, text in source.texts.items()}
        source = dataclasses.replace(source, language="musa", texts=texts)
    build = _build(source, sdk, architecture, cancel)
    if not build.succeeded:
        _check_works(sdk, architecture, cancel)
    return build


def _check_works(sdk: Sdk, architecture: int, cancel: threading.Event | None) -> None:
    """A failure is the submission's only if mcc can build the simplest kernel."""
    name = "solution.cu"
    probe = Source(Path(name), "musa", name, {name: _PROBE}, {}, ())
    build = _build(probe, sdk, architecture, cancel)
    if not build.succeeded:
        said = next(found.message for found in build.diagnostics if found.severity == "error")
        raise JudgeError(
            f"{sdk.mcc} cannot build for mp_{architecture} ({said}); install a MUSA SDK that can."
        )


def _build(source: Source, sdk: Sdk, architecture: int, cancel: threading.Event | None) -> Build:
    first = Options(str(architecture))

    def run(job: Compilation) -> Outcome:
        made = job.attempt(first)
        if not (made.succeeded or made.over_limit):
            as_cpp20 = job.attempt(dataclasses.replace(first, standard=20))
            if as_cpp20.succeeded or 0 < len(as_cpp20.errors) < len(made.errors):
                made = as_cpp20
        if not made.succeeded:
            return Outcome(made)
        symbols = Symbols.parse(list_symbols(made.products / "solution.so"))
        return Outcome(made, libraries=libraries_present(symbols, ()))

    return build_with(_compiler(sdk, source), source, first, run, cancel)


def _compiler(sdk: Sdk, source: Source) -> Compiler:
    libraries = sdk.runtime.parent
    flags = [
        *("-O2", "-fPIC", "-shared", "-fsigned-char", f"-I{sdk.root / 'include'}"),
        *("-include", "musa_runtime.h"),
    ]
    linking = [f"-L{libraries}", f"-Wl,-rpath,{libraries}", "-Wl,-Bsymbolic", "-lmusart"]
    includes = [f"-I{folder}" for folder in (*source.include_folders, HEADERS)]

    def command(options: Options, files: Sequence[Path], products: Path) -> list[str]:
        # mcc cannot link device code in one step, so several files are compiled as one.
        main, *units = files
        with main.open("a", encoding="utf-8") as text:
            text.writelines(f'\n#undef main\n#include "{unit}"\n' for unit in units)
        target = [f"-std=c++{options.standard}", f"--offload-arch=mp_{options.architecture}"]
        output = ["-o", str(products / "solution.so")]
        return [
            str(sdk.mcc),
            "-x",
            "musa",
            str(main),
            *target,
            *flags,
            *includes,
            *linking,
            *output,
        ]

    identity = content_key([sdk.banner, *flags, *linking])
    return Compiler("mcc", identity, command, (sdk.root, HEADERS))
