"""A digest of the judge's code, which changes even when its version number does not."""

import functools
from pathlib import Path

from judge.files.cache import content_key
from judge.sandbox.paths import PACKAGE

_DECIDING = ("files", "sandbox", "problem", "toolchain", "sim", "runner", "grading")
_SUFFIXES = (".py", ".cpp", ".h", ".inc", ".map", ".cu")


@functools.cache
def code_digest(package: Path = PACKAGE, parts: tuple[str, ...] = _DECIDING) -> str:
    """Of all the code between a source file and its result. A checkout and its wheel agree.

    The words of findings are left out, so rewording one causes no regrading.
    """
    found = (file for part in parts for file in (package / part).rglob("*"))
    files = sorted(file for file in found if file.suffix in _SUFFIXES and file.name[0] != ".")
    return content_key(
        part for file in files for part in (str(file.relative_to(package)), file.read_bytes())
    )
