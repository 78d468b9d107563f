"""A problem's statement as HTML. Tags in it stay text, and TeX becomes MathML."""

import functools
import os
import re
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from math_core import LatexError, LatexToMathML
from mdit_py_plugins.dollarmath import dollarmath_plugin

from judge.i18n.filling import HAN, PUNCTUATION
from judge.problem.model import Problem
from judge.report.statement import statement
from judge.web.display import code

_COLOURED = ("c", "cpp", "c++", "cuda", "python")
_WIDE = re.compile(f"[{HAN}{PUNCTUATION}]")
_SIGNATURE = re.compile(r'extern "C"[^(/]*\([^(/]*')


def statement_html(problem: Problem, language: str, image_url: Callable[[str], str]) -> Markup:
    """Without the title. `image_url` gives the address of a file in the problem's folder."""
    markdown = _markdown()
    tokens = markdown.parse(statement(problem, language, tex=True))
    if tokens[0].tag == "h1":
        del tokens[:3]
    for part in (part for token in tokens for part in token.children or ()):
        if part.type == "text":
            part.content = part.content.replace(" <= ", " ≤ ").replace(" >= ", " ≥ ")
        elif part.type == "image":
            address = urlsplit(str(part.attrs["src"]))
            if address.path and not (address.scheme or address.netloc):
                part.attrs["src"] = image_url(os.path.normpath(unquote(address.path)))
    return Markup(markdown.renderer.render(tokens, markdown.options, {}))


def markdown_html(text: str) -> Markup:
    return Markup(_markdown().render(text))


@functools.cache
def _markdown() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"html": False, "highlight": _coloured}).enable("table")
    return markdown.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        renderer=_mathml,
    )


def _coloured(text: str, language: str, attributes: str) -> str:
    if _SIGNATURE.fullmatch(text):  # the page wraps it to fit
        text = " ".join(text.split())
    if language == "text":  # a diagram stays aligned only if Chinese takes exactly two columns
        return _WIDE.sub(r'<span class="two-columns">\g<0></span>', str(escape(text)))
    return "\n".join(code.lines(text, language)) if language in _COLOURED else ""


def _mathml(tex: str, options: dict[str, Any]) -> str:
    try:
        return LatexToMathML().convert_with_local_state(tex, displaystyle=options["display_mode"])
    except LatexError:
        return f"<code>{escape(tex)}</code>"
