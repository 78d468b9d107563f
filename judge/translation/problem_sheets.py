"""Which texts of a problem are translated, and in which PO file."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from judge.files.text import read_text
from judge.i18n import CHINESE
from judge.i18n.po import read_po
from judge.problem import mistakes
from judge.problem.catalogue import Catalogue, built_in_root, solutions_folder
from judge.problem.explanation import EXPLANATION
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.translation.code_messages import code_messages
from judge.translation.markdown import paragraphs
from judge.translation.problem_texts import common_file, explanation_file, problem_file, tracks_file
from judge.translation.units import Sheet, Unit


def shared_texts(language: str) -> frozenset[str]:
    return frozenset(entry.msgid for entry in read_po(common_file(language)).translated_entries())


def problem_sheets(problem: Problem, language: str, shared: frozenset[str]) -> list[Sheet]:
    """The explanation has its own file, because it may be private."""
    explanation = _markdown_units(solutions_folder(problem) / EXPLANATION)
    return [
        Sheet.of(problem_file(problem.folder, language), _problem_units(problem), shared),
        Sheet.of(explanation_file(problem, language), explanation, shared),
    ]


def translation_for_learners(folder: Path) -> dict[str, bytes]:
    """A problem's PO file by its name, without comments or the texts that its author removed."""
    path = problem_file(folder, CHINESE)
    if not path.is_file():
        return {}
    if folder.resolve().parent == (built_in_root() / "problems").resolve():
        return {path.name: path.read_bytes()}
    file = Sheet.of(path, _problem_units(load_problem(folder))).updated(CHINESE)
    file.header, file[:] = "", file.translated_entries()
    for entry in file:
        entry.tcomment, entry.previous_msgid = "", None
    return {path.name: str(file).encode()}


def tracks_sheet(catalogue: Catalogue, language: str) -> Sheet:
    units = (_plain(track.title, f"the track {track.name}") for track in catalogue.tracks)
    return Sheet.of(tracks_file(catalogue.root, language), units)


def common_sheet(sheets: Iterable[Sheet], language: str) -> Sheet:
    """The shared texts that `sheets` still use, and the messages that the judge lends problems."""
    used = (unit for sheet in sheets for unit in sheet.units if unit.text in sheet.shared)
    units = [*_code_units(Path(mistakes.__file__)), *sorted(used, key=lambda unit: unit.text)]
    return Sheet.of(common_file(language), units)


def _problem_units(problem: Problem) -> Iterator[Unit]:
    yield _plain(problem.title, "title")
    yield from _markdown_units(problem.folder / "spec.md")
    yield from (_plain(hint, "hint") for hint in problem.hints)
    for tier in problem.speed.tiers if problem.speed else ():
        yield from (_plain(hint, "hint") for hint in tier.hints)
    yield from (_plain(advice, "advice") for advice in problem.advice.values())
    for name in ("reference.py", "harness.py"):
        yield from _code_units(problem.folder / name)


def _plain(text: str, place: str) -> Unit:
    return Unit(" ".join(text.split()), place)


def _markdown_units(file: Path) -> list[Unit]:
    found = paragraphs(read_text(file)) if file.is_file() else []
    return [Unit(text, file.name) for text in found]


def _code_units(file: Path) -> list[Unit]:
    found = code_messages(file) if file.is_file() else ()
    return [Unit(text, file.name, has_placeholders) for text, has_placeholders in found]
