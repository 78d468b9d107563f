"""The help of commands, in the reader's language."""

from collections.abc import Iterable, Iterator

import click

from judge.i18n import is_translating, pgettext


def help_texts(command: click.Command) -> Iterator[str]:
    """As HelpFormatter looks them up."""
    yield from _paragraphs(command.help or "")
    for parameter in command.get_params(click.Context(command)):
        yield from _paragraphs(getattr(parameter, "help", None) or "")


def _paragraphs(text: str) -> list[str]:
    return [" ".join(paragraph.split()) for paragraph in text.split("\n\n") if paragraph.strip()]


class HelpFormatter(click.HelpFormatter):
    """Translates each paragraph. It also wraps them, because click cannot wrap Chinese."""

    def write_heading(self, heading: str) -> None:
        super().write_heading(pgettext("help", heading))

    def write_text(self, text: str) -> None:
        if not is_translating():
            super().write_text(text)
            return
        margin = " " * self.current_indent
        self.write("\n".join(self._wrapped(margin, each) for each in _paragraphs(text)))

    def write_dl(
        self, rows: Iterable[tuple[str, str]], col_max: int = 30, col_spacing: int = 2
    ) -> None:
        if not is_translating():
            super().write_dl(rows, col_max, col_spacing)
            return
        listed = list(rows)
        width = max(len(term) for term, _ in listed if len(term) <= col_max) + col_spacing
        for term, text in listed:
            margin = " " * self.current_indent + term.ljust(width)
            if len(term) > col_max:
                self.write(f"{margin}\n")
                margin = " " * (self.current_indent + width)
            self.write(self._wrapped(margin, text))

    def _wrapped(self, margin: str, text: str) -> str:
        from judge.report.wide_text import wrapped_lines

        text, bracket, limits = text.partition("  [")  # click adds a range in brackets
        text = pgettext("help", text) + bracket + limits
        lines = wrapped_lines(text, max(20, self.width - len(margin)))
        return (margin + f"\n{' ' * len(margin)}".join(lines)).rstrip() + "\n"


class Context(click.Context):
    formatter_class = HelpFormatter
