"""A submission's files, read once so that later edits cannot change a build that has begun."""

import contextlib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.errors import UsageError
from judge.files.cache import content_key
from judge.files.suffixes import HEADER_SUFFIXES, LANGUAGES
from judge.files.text import SIZE_LIMIT, read_text
from judge.i18n import _
from judge.toolchain.declarations import Declarations, Entity

_UNIT_SUFFIXES = (".cu", ".mu")
_HOST_SUFFIXES = (".cpp", ".cc", ".cxx")  # only in a whole program
_INCLUDABLE = (*HEADER_SUFFIXES, *_UNIT_SUFFIXES)
_LEVELS = 3  # how far above a file its project's include folder is looked for
_SYSTEM_HEADERS = ("stdio.h", "cuda_runtime.h", "musa_runtime.h")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*(["<])([^">\n]+)[">]', re.M)
_MUSA_HEADER = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<](musa|mublas|mccl)\w*\.h', re.M)

_Texts = dict[Path, str]  # of one file and all that it includes


@dataclass(frozen=True)
class Source:
    """Files go by staged names: paths below one root, the main one solution.cu or solution.py."""

    path: Path
    language: str
    main: str
    texts: Mapping[str, str]
    origins: Mapping[str, Path]
    include_folders: tuple[str, ...]
    units: tuple[str, ...] = ()  # files that are compiled separately and linked with the main one

    @classmethod
    def load(
        cls,
        path: Path,
        include: Sequence[Path] = (),
        within: Path | None = None,
        more: Sequence[Path] = (),
    ) -> "Source":
        """Read `path`, what it includes, and the nearby sources that define what it lacks.

        `more` names further sources outright. No other file is read from outside `within`. With no
        folders to `include` from, a project's own include folder is searched.
        """
        text = read_text(path)
        language = LANGUAGES.get(path.suffix.lower())
        if language is None:
            raise UsageError(
                _(
                    "{path} is not a source file: its name must end in {endings}.",
                    path=path,
                    endings=_endings(),
                )
            )
        _check_folders(include)
        for file in (path, *more) if more else ():
            if file.suffix.lower() not in _UNIT_SUFFIXES:
                raise UsageError(
                    _("{file} cannot be one of several files: only .cu and .mu can.", file=file)
                )
        if language == "python":
            return cls(
                path, language, "solution.py", {"solution.py": text}, {"solution.py": path}, ()
            )
        texts = {path: text} | {file: read_text(file) for file in more}
        return cls._of(texts, "solve", include, within)

    @classmethod
    def load_program(cls, files: Sequence[Path], include: Sequence[Path] = ()) -> "Source":
        """Like `load`, for files of which one has a main."""
        texts = {file: read_text(file) for file in files}
        for file in files:
            if file.suffix.lower() not in (*_UNIT_SUFFIXES, *_HOST_SUFFIXES):
                raise UsageError(
                    _(
                        "{file} is not a source file: its name must end in .cu, .mu or .cpp. The "
                        "program's own arguments go after --.",
                        file=file,
                    )
                )
        _check_folders(include)
        if mains := [file for file in texts if Declarations([texts[file]]).defines("main")][1:]:
            raise UsageError(
                _("{mains} has a main of its own; name one program at a time.", mains=mains[0])
            )
        source = cls._of(texts, "main", include, None)
        is_musa = any(origin.suffix.lower() == ".mu" for origin in source.origins.values())
        is_musa |= any(map(_MUSA_HEADER.search, source.texts.values()))
        return replace(source, language="musa" if is_musa else "cuda")

    @classmethod
    def _of(
        cls, given: _Texts, entry: str, include: Sequence[Path], within: Path | None
    ) -> "Source":
        """The main file is the one that defines the function `entry`, or else the first."""
        starts = (file for file in given if Declarations([given[file]]).defines(entry))
        path = next(starts, next(iter(given))) if len(given) > 1 else next(iter(given))
        main = _absolute(path)
        named = {main: given[path]} | {_absolute(file): text for file, text in given.items()}
        reader = _Reader(tuple(map(_absolute, include)), within, entry)
        units = reader.units(named)
        if not include and (folder := _project_headers(main, within)):
            wider = _Reader((folder,), within, entry)
            if (found := wider.units(named)) != units:
                reader, units = wider, found
        texts = {file: text for unit in units.values() for file, text in unit.items()}
        _check_size(main, texts)
        root = Path(os.path.commonpath([*(file.parent for file in texts), *reader.searched]))
        names = {file: str(file.relative_to(root)) for file in texts}
        staged = main.with_name("solution.cu")
        if staged != main and staged in texts:
            staged = main.with_name("judge_solution.cu")
        names[main] = str(staged.relative_to(root))
        return cls(
            path,
            LANGUAGES.get(path.suffix.lower(), "cuda"),
            names[main],
            {names[file]: content for file, content in texts.items()},
            {names[file]: _beside(path, main, file) for file in texts},
            tuple(str(folder.relative_to(root)) for folder in reader.searched),
            tuple(sorted(names[file] for file in units if file != main)),
        )

    @classmethod
    def load_inside(cls, folder: Path, file: str, include: Sequence[str] = ()) -> "Source":
        """Nothing is read from outside `folder`, and every path is given from there."""
        folder = _absolute(folder)
        source = cls.load(folder / file, [folder / name for name in include], within=folder)
        origins = {name: Path(os.path.relpath(at, folder)) for name, at in source.origins.items()}
        return replace(source, path=Path(file), origins=origins)

    @property
    def digest(self) -> str:
        files = [part for name in sorted(self.texts) for part in (name, self.texts[name])]
        settings = [self.language, self.main, *self.units, *self.include_folders]
        return content_key([*settings, "", *files])

    def line(self, name: str, number: int) -> str | None:
        lines = self.texts.get(name, "").split("\n")
        return lines[number - 1] if name in self.texts and 0 < number <= len(lines) else None


@dataclass(frozen=True)
class _Reader:
    searched: tuple[Path, ...]  # for headers
    within: Path | None
    entry: str  # the function that is called first

    def units(self, named: _Texts) -> dict[Path, _Texts]:
        """The files to compile, the main one first: those `named`, and those that they need."""
        units = {file: self._with_includes(file, text) for file, text in named.items()}
        main = next(iter(units))
        if nearby := self._nearby(main, units):
            self._add_needed(units, nearby)
        included = {file for unit, texts in units.items() for file in texts if file != unit}
        return {file: units[file] for file in units if file == main or file not in included}

    def _nearby(self, main: Path, units: Mapping[Path, _Texts]) -> list[Path]:
        """Sources in the same language, beside the files read so far or in a `src` folder."""
        known = [file for texts in units.values() for file in texts]
        folders = dict.fromkeys([*(file.parent for file in known), main.parent / "src"])
        files = (file for folder in folders for file in _listing(folder))
        return [f for f in files if f.suffix.lower() == main.suffix.lower() and f not in known]

    def _add_needed(self, units: dict[Path, _Texts], nearby: Sequence[Path]) -> None:
        parts = [Declarations(texts.values()) for texts in units.values()]
        pending = sorted((entity for part in parts for entity in part.lacking), key=str)
        if not pending:
            return
        helpers = dict(self._helpers(nearby))
        declared = {file: Declarations(texts.values()) for file, texts in helpers.items()}
        while pending:
            entity = pending.pop(0)
            if any(entity.is_among(part.exported, part.declared) for part in parts):
                continue
            if file := _definer(entity, self.entry, helpers, declared):
                units[file] = helpers[file]
                parts.append(declared[file])
                pending += sorted(declared[file].lacking, key=str)

    def _helpers(self, files: Sequence[Path]) -> Iterator[tuple[Path, _Texts]]:
        for file in filter(self._may_read, files):
            with contextlib.suppress(UsageError):  # it is not text, so it defines nothing
                yield file, self._with_includes(file, read_text(file))

    def _may_read(self, file: Path) -> bool:
        """A link must not lead to another kind of file, or out of the submission."""
        real = Path(os.path.realpath(file))
        inside = self.within is None or real.is_relative_to(self.within.resolve())
        return inside and real.suffix.lower() in _INCLUDABLE

    def _with_includes(self, first: Path, text: str) -> _Texts:
        texts, pending = {first: text}, [first]
        while pending:
            file = pending.pop()
            for bracket, name in _INCLUDE.findall(texts[file]):
                if os.path.isabs(name) or not name.lower().endswith(_INCLUDABLE):
                    continue
                folders = [file.parent, *self.searched] if bracket == '"' else self.searched
                places = (Path(os.path.normpath(folder / name)) for folder in folders)
                header = next((place for place in places if os.path.isfile(place)), None)
                if header is not None and header not in texts and self._may_read(header):
                    texts[header] = read_text(header)
                    pending.append(header)
                    _check_size(first, texts)
        return texts


def _definer(
    entity: Entity,
    entry: str,
    helpers: Mapping[Path, _Texts],
    declared: Mapping[Path, Declarations],
) -> Path | None:
    """The one file that defines `entity`. A file with its own `entry` is another answer."""
    if entity.name == entry:
        return None
    files = [
        file
        for file, part in declared.items()
        if not part.defines(entry) and entity.is_among(part.exported, part.declared)
    ]
    files = [file for file in files if entity in declared[file].exported] or files
    # A test program that includes the real file defines everything that it does.
    files = [f for f in files if not any(other in helpers[f] for other in files if other != f)]
    if len({helpers[file][file] for file in files}) > 1:
        first, second = (file.name for file in files[:2])
        raise UsageError(
            f"{first} and {second} both define {entity.name}, so it is not clear which is part of "
            "the answer; remove the other one, or #include the right one."
        )
    return files[0] if files else None


def _check_folders(include: Sequence[Path]) -> None:
    for given in include:
        if not given.is_dir():
            raise UsageError(_("There is no folder {given} to include headers from.", given=given))


def _listing(folder: Path) -> list[Path]:
    try:
        return sorted(folder / name for name in os.listdir(folder) if not name.startswith("."))
    except OSError:
        return []


def _check_size(main: Path, texts: _Texts) -> None:
    if sum(map(len, texts.values())) > SIZE_LIMIT:
        raise UsageError(
            _(
                "{name} and the files that it uses are larger than the limit of 1 MiB.",
                name=main.name,
            )
        )


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))


def _endings() -> str:
    *first, last = LANGUAGES
    return _("{first} or {last}", first=", ".join(first), last=last)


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
