"""A submission's text and its local headers, read once so that later edits cannot race a build."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import UsageError
from judge.files.cache import content_key
from judge.files.suffixes import HEADER_SUFFIXES, LANGUAGES
from judge.files.text import SIZE_LIMIT, read_text
from judge.toolchain.linkage import UNLINKED, Linkage

_LEVELS = 3  # how far above a file its project's include folder is looked for
_SYSTEM_HEADERS = ("stdio.h", "cuda_runtime.h", "musa_runtime.h")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)[">]', re.M)


@dataclass(frozen=True)
class Source:
    """Files go by staged names: paths below one root, the main one solution.cu or solution.py."""

    path: Path
    language: str
    main: str
    texts: Mapping[str, str]
    origins: Mapping[str, Path]
    include_folders: tuple[str, ...]
    linkage: Linkage = UNLINKED

    @classmethod
    def load(cls, path: Path, include: Sequence[Path] = (), within: Path | None = None) -> "Source":
        """Read `path` and the headers that it includes, none from outside `within` if given.

        With no folders to `include` from, a project's own include folder is searched.
        """
        text = read_text(path)
        language = LANGUAGES.get(path.suffix.lower())
        if language is None:
            raise UsageError(f"{path} is not a source file: its name must end in {_endings()}.")
        for given in include:
            if not given.is_dir():
                raise UsageError(f"There is no folder {given} to include headers from.")
        main = Path(os.path.abspath(path))
        searched = [Path(os.path.abspath(folder)) for folder in include]
        if language == "python":
            return cls(
                path, language, "solution.py", {"solution.py": text}, {"solution.py": path}, ()
            )
        texts = _with_headers(main, text, searched, within)
        if not searched and (folder := _project_headers(main, within)):
            more = _with_headers(main, text, [folder], within)
            if more.keys() != texts.keys():
                texts, searched = more, [folder]
        root = Path(os.path.commonpath([*(file.parent for file in texts), *searched]))
        names = {file: str(file.relative_to(root)) for file in texts}
        names[main] = str(main.with_name("solution.cu").relative_to(root))
        return cls(
            path,
            language,
            names[main],
            {names[file]: content for file, content in texts.items()},
            {names[file]: _beside(path, main, file) for file in texts},
            tuple(str(folder.relative_to(root)) for folder in searched),
        )

    @property
    def digest(self) -> str:
        files = [part for name in sorted(self.texts) for part in (name, self.texts[name])]
        return content_key([self.language, self.main, *self.include_folders, "", *files])

    def line(self, name: str, number: int) -> str | None:
        lines = self.texts.get(name, "").split("\n")
        return lines[number - 1] if name in self.texts and 0 < number <= len(lines) else None


def _endings() -> str:
    *first, last = LANGUAGES
    return f"{', '.join(first)} or {last}"


def _beside(shown: Path, main: Path, file: Path) -> Path:
    """`file` as the learner would name it, given that they named `main` as `shown`."""
    return Path(os.path.normpath(shown.parent / os.path.relpath(file, main.parent)))


def _project_headers(main: Path, within: Path | None) -> Path | None:
    """The nearest folder named include, which the project's own build would pass with -I."""
    for parent in main.parents[: _LEVELS + 1]:
        if within is not None and not parent.resolve().is_relative_to(within.resolve()):
            break
        if os.path.isdir(folder := parent / "include"):
            return None if any(os.path.isfile(folder / h) for h in _SYSTEM_HEADERS) else folder
    return None


def _with_headers(
    main: Path, text: str, searched: list[Path], within: Path | None
) -> dict[Path, str]:
    texts, pending = {main: text}, [main]
    while pending:
        file = pending.pop()
        for bracket, name in _INCLUDE.findall(texts[file]):
            if os.path.isabs(name) or not name.lower().endswith(HEADER_SUFFIXES):
                continue
            folders = [file.parent, *searched] if bracket == '"' else searched
            places = (Path(os.path.normpath(folder / name)) for folder in folders)
            header = next((place for place in places if os.path.isfile(place)), None)
            if header is None or header in texts:
                continue
            real = header.resolve()
            if real.suffix.lower() not in HEADER_SUFFIXES:
                continue
            if within is not None and not real.is_relative_to(within.resolve()):
                continue
            texts[header] = read_text(header)
            pending.append(header)
            if sum(len(content) for content in texts.values()) > SIZE_LIMIT:
                raise UsageError(f"{main.name} and its headers are larger than the limit of 1 MiB.")
    return texts
