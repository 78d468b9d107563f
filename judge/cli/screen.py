"""The screen of `judge watch`: one text that scrolls, above lines that stay."""

import contextlib
import io
import os
import select
import shutil
import sys
import termios
import tty
from collections.abc import Iterator

import click

from judge.i18n import _

_POLL_SECONDS = 0.15
_KEY_NAMES = {
    **dict.fromkeys(("\x1b[A", "\x1bOA"), "k"),  # the arrows, and page up and down
    **dict.fromkeys(("\x1b[B", "\x1bOB", "\n"), "j"),
    "\x1b[5~": "b",
    "\x1b[6~": " ",
}


class _Page(io.StringIO):
    def isatty(self) -> bool:
        return True


class Screen:
    """Where there is no terminal to take keys and to draw on, each text is just printed."""

    def __init__(self) -> None:
        self.is_interactive = sys.stdin.isatty() and sys.stdout.isatty()
        self._text, self._footer, self._top = "", list[str](), 0
        self._typed = ""

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """What is printed inside becomes the text."""
        if not self.is_interactive:
            yield
            return
        with contextlib.redirect_stdout(_Page()) as page:
            yield
        self._text, self._top = page.getvalue().rstrip(), 0

    def draw(self, *footer: str) -> None:
        if not self.is_interactive:
            click.echo("\n".join(["", *footer[:1]]))
            return
        self._footer = list(footer)
        rows, height = _rows(self._text), self._height()
        self._top = max(0, min(self._top, len(rows) - height))
        end, position = self._top + height, ""
        if len(rows) > height:
            position = _(
                "-- {first} to {last} of {total} lines. space: down   b: up --",
                first=self._top + 1,
                last=min(end, len(rows)),
                total=len(rows),
            )
        click.clear()
        click.echo("\n".join([*rows[self._top : end], position, *footer]))

    def key(self) -> str:
        """The key pressed within one polling interval, if any. Those that scroll are used up."""
        listening = [sys.stdin] if sys.stdin.isatty() else []
        if not self._typed and select.select(listening, [], [], _POLL_SECONDS)[0]:
            self._typed = os.read(sys.stdin.fileno(), 256).decode(errors="replace") or "q"
        keys = next((name for name in _KEY_NAMES if self._typed.startswith(name)), self._typed[:1])
        self._typed = self._typed.removeprefix(keys)
        key = _KEY_NAMES.get(keys, keys.lower())
        if key == "\x1b":  # some other special key, whose letters are no commands
            self._typed = ""
        if self.is_interactive and key in ("j", "k", " ", "b"):
            page = max(1, self._height() - 1)
            self._top += {"j": 1, "k": -1, " ": page, "b": -page}[key]
            self.draw(*self._footer)
            return ""
        return key

    def _height(self) -> int:
        """One row tells the position, and the last holds the cursor and the progress."""
        return max(3, shutil.get_terminal_size().lines - len(_rows("\n".join(self._footer))) - 2)


def _rows(text: str) -> list[str]:
    """The lines, with each one that is wider than the terminal split."""
    from rich.text import Text

    from judge.report.terminal import console_for

    console, width = console_for(_Page()), shutil.get_terminal_size().columns
    with console.capture() as captured:
        console.print(Text.from_ansi(text), width=width, overflow="fold")
    return captured.get().splitlines()


@contextlib.contextmanager
def single_keys() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
