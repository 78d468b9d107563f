"""Reading CSV as spreadsheets save it, and writing CSV that they can open safely."""

import csv
import io
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import UsageError
from judge.files.text import ambiguous_name, decode
from judge.report.wording import printable

SIZE_LIMIT = 64 << 20
_HEADER_WITHIN = 30  # rows
_NUMBER = re.compile(r"-|[-+]?\d+([.,]\d+)?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]  # at least as many as the header has


@dataclass(frozen=True)
class Table:
    path: Path
    delimiter: str
    header: list[str]
    rows: list[Row]

    @classmethod
    def read(cls, path: Path, known: Collection[str]) -> "Table":
        """The header is the row with the most `known` names, or else the most filled cells."""
        text = _text(path)

        def fitness(row: Row) -> tuple[int, int]:
            return sum(heading(c) in known for c in row.cells), sum(map(bool, map(tidy, row.cells)))

        readings = []
        for delimiter in ",;\t|":
            rows = _rows(path, text, delimiter)
            if header := max(rows[:_HEADER_WITHIN], key=fitness, default=None):
                readings.append((fitness(header), delimiter, header, rows))
        if not readings:
            raise UsageError(f"{path} is empty.")
        _, delimiter, header, rows = max(readings, key=lambda reading: reading[0])
        body = [
            Row(row.line, row.cells + [""] * (len(header.cells) - len(row.cells)))
            for row in rows
            if row.line > header.line and row.cells != header.cells
        ]
        if text.count('"') % 2 and "\n" in rows[-1].cells[-1].strip():
            start = rows[-2].line + 1 if len(rows) > 1 else 1
            raise UsageError(f"{path}:{start}: this row never ends; is a quote left open?")
        for row in body:
            if any(map(tidy, row.cells[len(header.cells) :])):
                raise UsageError(
                    f"{path}:{row.line}: this row has more cells than the header; put quotes "
                    f"around a value that holds {delimiter!r}."
                )
        return cls(path, delimiter, header.cells, body)

    def columns(self, names: Sequence[str]) -> list[int]:
        """Those that have one of these headings, in the order of `names`."""
        headings = [heading(cell) for cell in self.header]
        return [i for name in names for i, found in enumerate(headings) if found == name]


def tidy(cell: str) -> str:
    visible = re.sub("[\u200b\u200e\u200f\ufeff]", "", unicodedata.normalize("NFKC", cell))
    return " ".join(visible.split())


def heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", tidy(cell).casefold())


def csv_text(rows: Iterable[Iterable[str]], delimiter: str = ",") -> str:
    """No cell can be taken for a formula. Excel needs the byte-order mark to read UTF-8."""
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_as_text, row) for row in rows)
    plain = text.getvalue()
    return plain if plain.isascii() else f"\ufeff{plain}"


def _as_text(cell: str) -> str:
    cell = printable(cell)
    risky = cell.lstrip().startswith(tuple("=+-@")) and not _NUMBER.fullmatch(cell.strip())
    return f"'{cell}" if risky else cell


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {(error.strerror or '').lower()}.") from None
    if len(data) > SIZE_LIMIT:
        raise UsageError(f"{path} is larger than the limit of {SIZE_LIMIT >> 20} MiB.")
    text = decode(data).rstrip("\0\x1a")
    if "\0" in text or data.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise UsageError(f"{path} is not a CSV file; save it as CSV from your spreadsheet.")
    if name := ambiguous_name(data):
        raise UsageError(
            f"{path} could be in GBK, with the name {name}, or in UTF-8; save it as CSV UTF-8 "
            "from your spreadsheet."
        )
    return text


def _rows(path: Path, text: str, delimiter: str) -> list[Row]:
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter, skipinitialspace=True)
    try:
        return [Row(reader.line_num, cells) for cells in reader if any(map(tidy, cells))]
    except csv.Error as error:
        raise UsageError(f"{path}:{reader.line_num}: {error}; is a quote left open?") from None
