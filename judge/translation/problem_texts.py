"""A problem's texts in the reader's language. A text with no translation stays English."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from judge.i18n import ENGLISH, LANGUAGE, catalogue_file
from judge.problem.catalogue import Catalogue, built_in_root, solutions_folder
from judge.problem.model import Problem

if TYPE_CHECKING:
    from judge.i18n.po import Compiled


def problem_file(folder: Path, language: str) -> Path:
    return folder / f"{language}.po"


def explanation_file(problem: Problem, language: str) -> Path:
    return solutions_folder(problem) / f"explanation.{language}.po"


def tracks_file(root: Path, language: str) -> Path:
    return root / f"problems.{language}.po"


def common_file(language: str) -> Path:
    """The paragraphs that many problems share."""
    return catalogue_file("problems", language)


@dataclass(frozen=True)
class Texts:
    files: tuple[Path, ...] = ()  # the first that has a text is used

    def text(self, english: str) -> str:
        """A title, a hint or another plain text."""
        if not self.files:
            return english
        from judge.i18n.matching import lookup

        key = " ".join(english.split())
        return english if (found := lookup(key, self._catalogues())) == key else found

    def markdown(self, english: str) -> str:
        if not self.files:
            return english
        from judge.i18n.matching import lookup
        from judge.translation.markdown import translate_markdown

        return translate_markdown(english, functools.partial(lookup, catalogues=self._catalogues()))

    def message(self, english: str) -> str:
        """What reference.py or a harness said, which may have been an f-string."""
        if not self.files:
            return english
        from judge.i18n.matching import recognise

        return recognise(" ".join(english.split()), self._catalogues())

    def _catalogues(self) -> "list[Compiled]":
        from judge.i18n.po import compiled  # English readers do not load polib

        return [compiled(file) for file in self.files]


def texts_in(folder: Path) -> Texts:
    """A copy of a built-in problem, as in an old workspace, also gets the installed translation."""
    if (language := LANGUAGE.get()) == ENGLISH:
        return Texts()
    folders = (folder, built_in_root() / "problems" / folder.resolve().name)
    return Texts((*(problem_file(each, language) for each in folders), common_file(language)))


def problem_title(problem: Problem) -> str:
    return texts_in(problem.folder).text(problem.title)


def explanation_texts(problem: Problem) -> Texts:
    if (language := LANGUAGE.get()) == ENGLISH:
        return Texts()
    return Texts((explanation_file(problem, language), common_file(language)))


def track_texts(catalogue: Catalogue) -> Texts:
    if (language := LANGUAGE.get()) == ENGLISH:
        return Texts()
    return Texts(tuple(tracks_file(root, language) for root in (catalogue.root, built_in_root())))
