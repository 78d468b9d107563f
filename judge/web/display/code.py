"""Source code as HTML: coloured lines, and the difference between two texts."""

import difflib
import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass

from markupsafe import Markup, escape
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, is_token_subtype

from judge.report.wording import printable

# The classes are CodeMirror's, so that one style sheet colours both.
_CLASSES = (
    (Token.Comment.Preproc, "tok-meta"),
    (Token.Comment.PreprocFile, "tok-string"),
    (Token.Comment, "tok-comment"),
    (Token.Keyword.Type, "tok-typeName"),
    (Token.Keyword, "tok-keyword"),
    (Token.Literal.String, "tok-string"),
    (Token.Literal.Number, "tok-number"),
    (Token.Name.Builtin, "tok-gpu"),
)
_MOST_COLOURED = 30_000  # characters; a longer file is shown plain, so that its page stays quick
_MOST_COMPARED = 2_000  # lines; past this, common lines are not matched, which saves quadratic time
_CONTEXT = 4
_BACKTICKS = re.compile(r"`([^`\n]+)`")
_OPCODE = re.compile(r"(@\S+ +)?(\S+)(.*)")  # it may have a guard before it

Side = tuple[int, Markup] | None  # a line's number and code


@dataclass(frozen=True)
class DiffRow:
    old: Side
    new: Side
    changed: bool
    skipped: int = 0  # if not 0, the row stands for this many equal lines


def lines(text: str, language: str = "cuda") -> list[Markup]:
    text = printable(text).removesuffix("\n")
    if len(text) > _MOST_COLOURED:
        return [escape(line) for line in text.split("\n")]
    lexer = get_lexer_by_name("python" if language in ("python", "triton", "pycuda") else "cuda")
    found: list[list[str]] = [[]]
    for _, token, piece in lexer.get_tokens_unprocessed(text + "\n"):
        name = next((name for kind, name in _CLASSES if is_token_subtype(token, kind)), None)
        for index, part in enumerate(piece.split("\n")):
            if index:
                found.append([])
            found[-1].append(
                f'<span class="{name}">{escape(part)}</span>' if name else escape(part)
            )
    return [Markup("".join(parts)) for parts in found[:-1]]


def inline(text: str) -> Markup:
    """A message, with what stands between backticks set as code."""
    return Markup(_BACKTICKS.sub(r"<code>\1</code>", str(escape(printable(text)))))


def instruction(text: str) -> Markup:
    """A line of SASS or PTX, with its opcode coloured."""
    found = _OPCODE.match(text := printable(text))
    if found is None or text.endswith(":"):
        return escape(text)
    return Markup('{}<span class="tok-keyword">{}</span>{}').format(*found.groups(""))


def difference(old: str, new: str, language: str) -> Iterator[DiffRow]:
    """Side by side. Long runs of equal lines are left out."""
    before, after = (text.removesuffix("\n").split("\n") for text in (old, new))
    left, right = (list(enumerate(lines(text, language), 1)) for text in (old, new))
    matcher = difflib.SequenceMatcher(None, before, after, len(after) > _MOST_COMPARED)
    for tag, i, i_end, j, j_end in matcher.get_opcodes():
        pairs = itertools.zip_longest(left[i:i_end], right[j:j_end])
        rows = [DiffRow(a, b, tag != "equal") for a, b in pairs]
        if tag == "equal" and len(rows) > 4 * _CONTEXT:
            rows[_CONTEXT:-_CONTEXT] = [DiffRow(None, None, False, len(rows) - 2 * _CONTEXT)]
        yield from rows
