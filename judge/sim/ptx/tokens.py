"""Splitting PTX into tokens, and reading its literals."""

import itertools
import re
import struct

from judge.sim.ptx.syntax import PtxError, Real

# Comments and debug sections match with an empty group. Line directives are one token each.
_TOKEN = re.compile(
    r"""
      //[^\n]* | /\*.*?(?:\*/|\Z) | \.section\b[^}]*\}?
    | ( \.(?:loc|file|version|target|address_size)\b[^\n]*
      | [A-Za-z_$%.][\w$.]*(?:::[\w$.]+)*
      | \d++\.?\d*+[eE][-+]\d+ | \d[\w.]*
      | "[^"\n]*"
      | \S )
    """,
    re.VERBOSE | re.DOTALL | re.ASCII,
)
_INTEGER = re.compile(r"(0[xX][0-9a-fA-F]{1,16}|0[bB][01]{1,64}|0[0-7]{0,22}|[1-9][0-9]{0,19})U?")
_HEX_REAL = re.compile(r"0[fF][0-9a-fA-F]{8}|0[dD][0-9a-fA-F]{16}")
_DECIMAL_REAL = re.compile(r"[0-9]+(?:\.[0-9]*(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)")
_NAME = re.compile(r"[A-Za-z_$%]")


def is_name(token: str) -> bool:
    return _NAME.match(token) is not None


def literal(token: str, *, negative: bool = False) -> int | Real | None:
    if match := _INTEGER.fullmatch(token):
        digits = match[1]
        value = int(digits, 8 if digits[0] == "0" and digits.isdigit() else 0)
        return -value if negative else value
    if _HEX_REAL.fullmatch(token):
        bits, width = int(token[2:], 16), 4 * (len(token) - 2)
    elif _DECIMAL_REAL.fullmatch(token):
        bits, width = int.from_bytes(struct.pack("<d", float(token)), "little"), 64
    else:
        return None
    return Real(bits ^ (negative << (width - 1)), width)


class Tokens:
    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[str] = [token for token in _TOKEN.findall(text) if token]
        self._next = 0

    def peek(self) -> str:
        """The next token, or "" at the end."""
        return self._tokens[self._next] if self._next < len(self._tokens) else ""

    def take(self) -> str:
        token = self.peek()
        if not token:
            raise self.error("the text ends too soon")
        self._next += 1
        return token

    def accept(self, token: str) -> bool:
        found = self.peek() == token
        self._next += found
        return found

    def expect(self, token: str) -> None:
        if not self.accept(token):
            raise self.error(f"expected {token!r} but found {self.peek()[:40]!r}")

    def name(self) -> str:
        if not is_name(self.peek()):
            raise self.error(f"expected a name but found {self.peek()[:40]!r}")
        return self.take()

    def count(self) -> int:
        value = literal(self.peek())
        if not isinstance(value, int):
            raise self.error(f"expected a whole number but found {self.peek()[:40]!r}")
        self._next += 1
        return value

    def rest_of_statement(self) -> list[str]:
        """Takes the tokens up to and including the next semicolon."""
        start = self._next
        try:
            self._next = self._tokens.index(";", start) + 1
        except ValueError:
            raise self.error("a semicolon is missing") from None
        return self._tokens[start : self._next - 1]

    def error(self, problem: str) -> PtxError:
        starts = (match.start() for match in _TOKEN.finditer(self._text) if match[1])
        start = next(itertools.islice(starts, max(self._next - 1, 0), None), 0)
        line = self._text.count("\n", 0, start) + 1
        return PtxError(f"The PTX is malformed near line {line}: {problem}.")
