"""A listing of SASS or PTX, rendered for a terminal."""

import itertools
from collections.abc import Iterator, Mapping
from typing import TextIO

from rich.text import Text

from judge.i18n import _
from judge.profiling.assembly import KernelListing, Listing, Row
from judge.report import wording
from judge.report.names import name_of
from judge.report.terminal import BLANK, Line, finding_lines, heading, print_lines
from judge.report.wording import printable


def show_listing(listing: Listing, stream: TextIO) -> None:
    print_lines(_lines(listing, stream), stream)


def resources_line(kernel: KernelListing) -> str:
    if kernel.registers is None:
        return _("a device function")
    spills = (
        _("{spill_bytes:,} bytes spilled", spill_bytes=kernel.spill_bytes)
        if kernel.spill_bytes
        else _("no spills")
    )
    return _(
        "{registers} registers, {spills}, {shared_bytes:,} bytes of shared memory",
        registers=kernel.registers,
        spills=spills,
        shared_bytes=kernel.shared_bytes,
    )


def _lines(listing: Listing, stream: TextIO) -> Iterator[Line]:
    state = _(
        "{language} for {architecture}",
        language=listing.language.upper(),
        architecture=listing.architecture,
    )
    state = name_of(listing.verdict) if listing.verdict else state
    yield from heading(f"{listing.problem}: {state}", listing.verdict, listing.file, stream)
    for finding in listing.findings:
        yield from finding_lines(finding)
    if not (listing.kernels or listing.verdict):
        yield BLANK
        yield 2, Text(_("This file has no kernel."))
    code = {file: text.split("\n") for file, text in listing.texts.items()}
    for kernel in listing.kernels:
        yield BLANK
        yield 2, Text.assemble((printable(kernel.name), "bold"), f": {resources_line(kernel)}")
        yield from _rows(kernel, listing.file, code)


def _rows(kernel: KernelListing, main: str, code: Mapping[str, list[str]]) -> Iterator[Line]:
    for (file, line), rows in itertools.groupby(kernel.rows, lambda row: (row.file, row.line)):
        if file and line and line <= len(code[file]):
            margin = str(line) if file == main else wording.place(file, line)
            quoted = printable(code[file][line - 1].strip()[:100]), "cyan"
            yield 2, Text.assemble((printable(f"{margin:>4} | "), "dim"), quoted, no_wrap=True)
        # One Text for all of them, because a listing can have tens of thousands of rows.
        yield 0, Text("\n".join(map(_row, rows)), no_wrap=True)


def _row(row: Row) -> str:
    if row.text.endswith(":"):
        return f"       {printable(row.text)}"
    address = "" if row.address is None else f"{row.address:04x}"
    return f"{address:>13}  {printable(row.text)}"
