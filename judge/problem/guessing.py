"""Guessing which problem was meant by a name that no catalogue lists."""

import re
from collections.abc import Mapping, Sequence

from judge.files.document import nearest
from judge.i18n import _

_MOST_GUESSES = 3
_SHORTEST_PART = 2  # of a word, in an abbreviation


def guess_problem(name: str, tags: Mapping[str, Sequence[str]]) -> str:
    """Ends a complaint about `name`. `tags` has every slug, in the catalogue's order."""
    letters = "".join(_words(name))
    whole = [slug for slug in tags if _abbreviates(letters, _words(slug))]
    part = [slug for slug in tags if any(_abbreviates(letters, run) for run in _runs(_words(slug)))]
    tagged = [slug for slug in tags if _words(name) in map(_words, tags[slug])]
    misspelt = [near] if (near := nearest(name, tags)) else []
    same = [slug for slug in whole if "".join(_words(slug)) == letters]
    guesses = list(dict.fromkeys(same or [*whole, *part, *tagged] or misspelt))[:_MOST_GUESSES]
    if not guesses:
        return _("judge list shows them all.")
    *others, last = guesses
    if others:
        return _("did you mean {others} or {last}?", others=", ".join(others), last=last)
    return _("did you mean {name}?", name=last)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name.lower())


def _runs(words: list[str]) -> list[list[str]]:
    return [words[start:end] for end in range(len(words) + 1) for start in range(end)]


def _abbreviates(letters: str, words: list[str]) -> bool:
    """Whether it is the starts of all these words, as matmul is of matrix multiplication."""
    if not words:
        return not letters
    first, *rest = words
    return any(
        letters.startswith(first[:length]) and _abbreviates(letters[length:], rest)
        for length in range(min(_SHORTEST_PART, len(first)), len(first) + 1)
    )
