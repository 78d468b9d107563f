"""A problem's texts in the reader's language. A text with no translation stays English."""

import re
import string
from dataclasses import dataclass
from pathlib import Path

from judge.i18n import ENGLISH, LANGUAGE, catalogue_file
from judge.problem.catalogue import Catalogue, built_in_root, solutions_folder
from judge.problem.model import Problem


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
        key = " ".join(english.split())
        return english if (found := self._find(key)) == key else found

    def markdown(self, english: str) -> str:
        if not self.files:
            return english
        from judge.translation.markdown import translate_markdown

        return translate_markdown(english, self._find)

    def message(self, english: str) -> str:
        """What reference.py or a harness said. An f-string is recognised by its fixed words."""
        if not self.files or (found := self.text(english)) != english:
            return found if self.files else english
        from judge.i18n.po import compiled

        templates = (each for file in self.files for each in compiled(file).templates)
        for template in sorted(templates, key=lambda each: -len(re.sub(r"\{\w+\}", "", each))):
            try:
                if match := re.fullmatch(_pattern(template), english):
                    values = {name: self.message(v) for name, v in match.groupdict().items()}
                    return self._find(template).format(**values)
            except (LookupError, ValueError, AttributeError, RecursionError, re.error):
                continue  # a malformed entry, which `judge translate` reports
        return english

    def _find(self, english: str) -> str:
        for file in self.files if english else ():
            from judge.i18n.po import compiled  # English readers do not load polib

            if (found := compiled(file).translations.gettext(english)) is not english:
                return found
        return english


def _pattern(template: str) -> str:
    pattern = ""
    for literal, name, _, _ in string.Formatter().parse(template):
        pattern += re.escape(literal)
        if name:
            pattern += f"(?P={name})" if f"(?P<{name}>" in pattern else f"(?P<{name}>.+?)"
    return pattern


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
