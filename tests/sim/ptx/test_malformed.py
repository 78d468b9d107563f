"""Whatever the text, `lower` gives an image or a PtxError, and does so quickly."""

import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge.sim.ptx import PtxError, lower

SAMPLE = Path(__file__).with_name("sample.ptx").read_text()
PIECES = re.findall(r"[\w%$.]+|\s+|.", SAMPLE)
ODD_PIECES = [
    "",
    "\0",
    "é",
    "\ud800",
    "²",
    "9" * 5000,
    "-",
    "0x",
    "0f1",
    "1e999",
    "1e+999",
    "/*",
    '"',
]
SEEDED = settings(max_examples=600, derandomize=True, database=None, deadline=None)

edits = st.lists(
    st.tuples(
        st.integers(0, len(PIECES) - 1),
        st.integers(0, 3),
        st.sampled_from(sorted(set(PIECES)) + ODD_PIECES) | st.integers().map(str),
    ),
    min_size=1,
    max_size=4,
)


def outcome(text):
    try:
        return lower(text, source_root="/source")
    except PtxError as error:
        return error


def assert_image_or_short_error(text):
    result = outcome(text)
    assert result.startswith(b"JPTX") if isinstance(result, bytes) else len(str(result)) < 300


def test_the_sample_is_well_formed_and_lowers_the_same_every_time():
    assert lower(SAMPLE, source_root="/source") == outcome(SAMPLE)


@SEEDED
@given(edits)
def test_edited_tokens(changes):
    pieces = list(PIECES)
    for start, length, replacement in changes:
        pieces[start : start + length] = [replacement]
    assert_image_or_short_error("".join(pieces))


@SEEDED
@given(st.lists(st.sampled_from(SAMPLE.splitlines()[31:59]), max_size=30))
def test_statements_in_any_order(statements):
    lines = SAMPLE.splitlines()
    assert_image_or_short_error("\n".join([*lines[:31], *statements, *lines[59:]]))


@SEEDED
@given(st.text())
def test_any_text(text):
    assert_image_or_short_error(f".version 8.0\n{text}")


def test_text_cut_off_inside_a_kernel_is_always_an_error():
    for length in range(SAMPLE.index(".visible") + 1, SAMPLE.index("}\n.file"), 7):
        assert isinstance(outcome(SAMPLE[:length]), PtxError), length


@pytest.mark.parametrize(
    "piece", ["{", "(", "[", "/*", '"', ".section ", "a::", "1", "a:", "@", ".loc 1 "]
)
def test_long_repeats_neither_recurse_nor_take_quadratic_time(piece):
    assert isinstance(outcome(".version 8.0\n.entry k() { mov.u32 " + piece * 100_000), PtxError)
    assert isinstance(outcome(".version 8.0\n.entry k() {" + piece * 100_000), PtxError)


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (".version 8.0", "", "does not start with .version"),
        ("bra again", "bra nowhere", "nowhere is not a label"),
        ("[tile+4]", "[tiles+4]", "tiles is not declared"),
        ("[tile+4]", "[tile+4", "line 58: the brackets of st.shared.f32"),
        ("done:", "again:", "again is declared twice"),
        ("@!%p2", "@!%r2", "not a predicate"),
        (".align 4 .b8 tile", ".align 3 .b8 tile", "3 is not a valid alignment"),
        ("depot[32]", "depot[99999999999]", "larger than 4 GiB"),
        ("generic(table)", "generic(tables)", "tables in an initial value"),
    ],
)
def test_the_error_says_what_is_wrong(old, new, complaint):
    with pytest.raises(PtxError, match=complaint):
        lower(SAMPLE.replace(old, new), source_root="/source")
