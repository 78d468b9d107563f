"""What a PO file must hold, and how it differs from that."""

import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import polib

from judge.files.atomic import write_atomically
from judge.i18n.po import HEADER, read_po
from judge.translation.markdown import VERBATIM

_NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
_NAMES = re.compile(r"\bMUSA\b|\b(?:cuda|musa)[A-Z]\w+", re.A)  # port_prose depends on them
_BLOCK_MARK = re.compile(r"([-+*>]|#+|\d+[.)]) ")


@dataclass(frozen=True)
class Unit:
    """One text to translate."""

    text: str
    place: str  # where it is, for the translator
    has_placeholders: bool = False
    plural: str = ""
    context: str | None = None

    @property
    def key(self) -> tuple[str | None, str, str]:
        return self.context, self.text, self.plural


@dataclass(frozen=True)
class Sheet:
    """A PO file, and the texts that belong in it."""

    path: Path
    units: tuple[Unit, ...]
    shared: frozenset[str] = frozenset()  # texts that it may leave to the common catalogue

    @classmethod
    def of(cls, path: Path, units: Iterable[Unit], shared: frozenset[str] = frozenset()) -> "Sheet":
        first: dict[object, Unit] = {}
        for unit in units:
            first.setdefault(unit.key, unit)
        return cls(path, tuple(first.values()), shared)

    def updated(self, language: str) -> polib.POFile:
        """With an entry for each text. The translation of a text that is gone becomes obsolete."""
        file = read_po(self.path)
        old = {_key(entry): entry for entry in sorted(file, key=lambda e: bool(_translation(e)))}
        file.clear()
        file.metadata = {**file.metadata, "Language": language, **HEADER}
        file.metadata_is_fuzzy = False
        for unit in self.units:
            entry = old.pop(unit.key, None) or _blank(unit)
            entry.obsolete, entry.comment = False, unit.place
            entry.flags = ["fuzzy"] * entry.fuzzy + ["python-brace-format"] * unit.has_placeholders
            if _translation(entry) or unit.text not in self.shared:
                file.append(entry)
        for entry in filter(_translation, old.values()):
            entry.obsolete = True
            file.append(entry)
        return file

    def save(self, file: polib.POFile) -> None:
        if len(file) or self.path.exists():
            write_atomically(self.path, str(file))

    def faults(self) -> Iterator[str]:
        """A line for each translation that is missing, outdated or malformed."""
        entries = {}
        wanted = {unit.key for unit in self.units}
        for entry in read_po(self.path):
            if entry.obsolete or _key(entry) not in wanted:
                yield self._fault("outdated, because the English is gone", entry.msgid)
            elif _key(entry) in entries:
                yield self._fault("listed twice", entry.msgid)
            else:
                entries[_key(entry)] = entry
        for unit in self.units:
            found = entries.get(unit.key)
            if found is None or not _translation(found):
                if unit.text not in self.shared:
                    yield self._fault("missing", unit.text)
            elif found.fuzzy:
                yield self._fault("outdated, because it is marked fuzzy", unit.text)
            elif unit.has_placeholders and "python-brace-format" not in found.flags:
                yield self._fault("malformed: it needs the flag python-brace-format", unit.text)
            elif flaw := malformed(unit, _translation(found)):
                yield self._fault(f"malformed: {flaw}", unit.text)

    def _fault(self, what: str, text: str) -> str:
        text = " ".join(text.split())
        return f"{self.path}: {what}: {text[:70]}{'...' * (len(text) > 70)}"


def malformed(unit: Unit, translation: str) -> str | None:
    english = unit.plural or unit.text
    if unit.has_placeholders:
        try:
            if (found := _placeholders(translation)) != (wanted := _placeholders(english)):
                return f"the placeholders differ in {', '.join(sorted(found ^ wanted))}"
        except ValueError:
            return "a brace has no partner"
    if _tags(english) != _tags(translation):
        return "the HTML tags differ"
    kept = [match[0] for pattern in (VERBATIM, _NAMES) for match in pattern.finditer(english)]
    lost = [part for part in kept if part not in translation]
    numbers = re.findall(rf"(?<![\w.])(?>{_NUMBER})(?!\w)", english)
    lost += [number for number in numbers if number not in re.findall(_NUMBER, translation)]
    if lost:
        return f"it must keep {', '.join(dict.fromkeys(lost))}"
    if _BLOCK_MARK.match(translation) and not _BLOCK_MARK.match(english):
        return "it starts with the mark of a list or a heading"
    return None


def _placeholders(text: str) -> set[str]:
    """Without the choices of a word, as in {count:byte|bytes}, which a language may not need."""
    fields = ((name, spec or "") for _, name, spec, _ in string.Formatter().parse(text))
    return {
        f"{{{name}:{spec}}}" if spec else f"{{{name}}}"
        for name, spec in fields
        if name is not None and "|" not in spec
    }


def _tags(text: str) -> list[str]:
    return sorted(re.findall(r"</?(?:a|b|code|em|kbd|span|script)(?: [^>]*)?>", text))


def _key(entry: polib.POEntry) -> tuple[str | None, str, str]:
    return entry.msgctxt, entry.msgid, entry.msgid_plural


def _translation(entry: polib.POEntry) -> str:
    return entry.msgstr_plural.get(0, "") if entry.msgid_plural else entry.msgstr


def _blank(unit: Unit) -> polib.POEntry:
    entry = polib.POEntry(msgid=unit.text, msgctxt=unit.context, msgid_plural=unit.plural)
    entry.msgstr_plural = {0: ""} if unit.plural else {}
    return entry
