"""Python submissions: which language a file is in, what that needs installed, and its build."""

import importlib.metadata
import importlib.util
import re
import site
import warnings
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import leased
from judge.toolchain.build import Build
from judge.toolchain.diagnostics import Diagnostic
from judge.toolchain.source import Source
from judge.toolchain.symbols import Symbols

# Each extra is named after its language.
PACKAGES = {"pycuda": ("pycuda",), "triton": ("triton", "torch"), "python": ()}
NAMES = {"pycuda": "PyCUDA", "triton": "Triton", "python": "Python"}


class PythonBuild(Build):
    @property
    def library(self) -> Path:
        return self.folder / self.source.main


def python_language(source: Source) -> str:
    """pycuda or triton, by what the file imports. If neither, python, which never builds."""
    statements = re.findall(
        r"^[ \t]*(?:import|from)[ \t]+([^#\n]*)", source.texts[source.main], re.M
    )
    imported = set(re.findall(r"\w+", " ".join(statements)))
    return next((name for name, needs in PACKAGES.items() if imported & set(needs)), "python")


def missing_extra(language: str) -> str | None:
    """What to install, or None if everything is there."""
    absent = [name for name in PACKAGES[language] if importlib.util.find_spec(name) is None]
    if not absent:
        return None
    return f"{absent[0]} is missing; run pip install '.[{language}]' in the judge's checkout."


def extra_versions(language: str) -> dict[str, str]:
    """Raises JudgeError if the extra is missing."""
    if complaint := missing_extra(language):
        raise JudgeError(complaint)

    def version(name: str) -> str:
        try:
            return importlib.metadata.version(name)
        except importlib.metadata.PackageNotFoundError:
            return "unknown"

    return {name: version(name) for name in PACKAGES[language]}


def package_folders(language: str) -> list[Path]:
    """Where a worker finds the extra and all that it imports. The judge's cwd is not among them."""
    specs = (importlib.util.find_spec(name) for name in (*PACKAGES[language], "numpy"))
    holding = [Path(spec.origin).parents[1] for spec in specs if spec and spec.origin]
    installed = [*site.getsitepackages()]
    installed += [site.getusersitepackages()] if site.ENABLE_USER_SITE else []
    everywhere = [*map(Path, installed)]
    ahead = [folder for folder in holding if folder not in everywhere]
    return [folder for folder in dict.fromkeys([*ahead, *everywhere]) if folder.is_dir()]


def build_python(source: Source) -> Build:
    """Check the syntax and store the text. Nothing in the file runs."""
    text, errors = source.texts[source.main], []
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(text, source.main, "exec", dont_inherit=True)
    except SyntaxError as error:
        errors.append(Diagnostic("error", error.msg, source.main, error.lineno))
    except (ValueError, RecursionError, MemoryError):
        errors.append(Diagnostic.own("python_unreadable", source.main))
    if not errors and python_language(source) == "python":
        errors.append(Diagnostic.own("python_without_gpu", source.main))

    def fill(draft: Path) -> None:
        (draft / source.main).write_text(text, encoding="utf-8")

    lease = leased("python", source.digest, fill)
    folder = lease.folder
    nothing = Symbols(frozenset(), frozenset())
    return PythonBuild(
        source, folder, not errors, str(folder), tuple(errors), nothing, {}, lease=lease
    )
