"""The image files that a problem's statement shows."""

import mimetypes
import os
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from judge.errors import UsageError
from judge.files.text import read_text


def statement_images(folder: Path) -> list[str]:
    """Their paths inside `folder`, the problem's. Images on the web are left out."""
    statement = folder / "spec.md"
    text = read_text(statement) if statement.is_file() else ""
    page = _ImageSources()
    page.feed(MarkdownIt().render(text))
    addresses = (urlsplit(source) for source in page.sources if not _is_on_the_web(source))
    names = dict.fromkeys(os.path.normpath(unquote(address.path)) for address in addresses)
    for name in names:
        if os.path.isabs(name) or name.partition("/")[0] == "..":
            fault = "which is outside the problem's folder. Move it into that folder"
        elif not os.path.isfile(folder / name):
            fault = "but there is no such file. Add it, or correct the name"
        elif not (mimetypes.guess_type(name)[0] or "").startswith("image/"):
            fault = "which is not an image. Use a file such as .png or .svg"
        else:
            continue
        raise UsageError(f"{statement} shows {name}, {fault}.")
    return list(names)


def _is_on_the_web(source: str) -> bool:
    return source.lower().startswith(("http:", "https:", "data:", "//"))


class _ImageSources(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sources: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "img" and (source := dict(attrs).get("src")):
            self.sources.append(source)
