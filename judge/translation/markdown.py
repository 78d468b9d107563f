"""Markdown, translated one paragraph at a time. Code, TeX and bare formulas stay as they are."""

import functools
import re
from collections.abc import Callable

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

Translate = Callable[[str], str]

VERBATIM = re.compile(r"(`+).+?\1|\$[^\s$](?:[^$]*[^\s$])?\$|(?<=\]\()[^)\s]+(?=\))")
_PICTURE = re.compile(r"!\[([^\]]+)(\]\([^)]+\))")
_PROSE = re.compile(r"[A-Za-z] [A-Za-z]|\b(?:and|or|is|are|if|for|with|where|when)\b")


def translate_markdown(text: str, translate: Translate) -> str:
    """`translate` gets each paragraph on one line, and each diagram with its line breaks."""
    lines = text.split("\n")
    tokens = _parser().parse(text)
    edits: list[tuple[int, int, list[str]]] = []
    for at, token in enumerate(tokens):
        if token.map is None:
            continue
        start, end = token.map
        if token.type == "tr_open":
            edits += [(start, end, row) for row in _row(tokens[at:], lines[start], translate)]
        elif token.type == "inline" and tokens[at - 1].tag not in ("th", "td"):
            margin = lines[start].rfind(token.content.partition("\n")[0].strip())
            if margin >= 0 and (new := _inline(token.content, translate)) != token.content:
                edits.append((start, end, [lines[start][:margin] + new]))
        elif token.type == "fence" and token.info.strip() == "text":
            old = "".join(f"{line.rstrip()}\n" for line in token.content.splitlines())
            if re.search("[A-Za-z]{2}", old) and (new := translate(old)) != old:
                indent = re.sub(r"[^>]", " ", lines[start].partition(token.markup)[0])
                drawn = [indent + line for line in new.splitlines()]
                edits.append((start + 1, start + 1 + old.count("\n"), drawn))
    for start, end, replacement in reversed(edits):
        lines[start:end] = replacement
    return "\n".join(lines)


def paragraphs(text: str) -> list[str]:
    """What there is to translate, in order."""
    found: list[str] = []

    def note(paragraph: str) -> str:
        found.append(paragraph)
        return paragraph

    translate_markdown(text, note)
    return found


def _inline(content: str, translate: Translate) -> str:
    old = " ".join(content.split())
    if picture := _PICTURE.fullmatch(old):
        return f"![{translate(picture[1])}{picture[2]}"
    if not _has_words(old) or (new := translate(old)) == old:
        return content
    return " ".join(new.splitlines())


def _row(tokens: list[Token], line: str, translate: Translate) -> list[list[str]]:
    """The row's new line, if it changes. A name in the first column, such as a tier's, stays."""
    row = tokens[: next(at for at, token in enumerate(tokens) if token.type == "tr_close")]
    old = [token.content for token in row if token.type == "inline"]
    named = int(row[1].tag == "td" and bool(re.fullmatch(r"[a-z][a-z\d_]*", old[0])))
    new = old[:named] + [_inline(cell, translate) for cell in old[named:]]
    indent = line[: len(line) - len(line.lstrip(" >"))]
    cells = " | ".join(cell.replace("|", r"\|") for cell in new)
    return [] if new == old else [[f"{indent}| {cells} |"]]


def _has_words(text: str) -> bool:
    """A name such as d_model and a formula such as `1 <= rows <= 100` have none."""
    text = VERBATIM.sub("0", text)
    if re.fullmatch(r"[\w-]+[._]\w+", text) or (
        re.search("[<>=]", text) and not _PROSE.search(text)
    ):
        return False
    return bool(re.search("[A-Za-z]{2}", text))


@functools.cache
def _parser() -> MarkdownIt:
    blocks_only = MarkdownIt("commonmark", {"html": False}).enable("table").disable("inline")
    return blocks_only.use(dollarmath_plugin, allow_labels=False)
