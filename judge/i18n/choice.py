"""Which language the current reader gets. It is English until a command or a request chooses."""

import contextlib
import os
import re
from collections.abc import Iterator
from contextvars import ContextVar

from judge.errors import UsageError

ENGLISH, CHINESE = "en", "zh_CN"
LANGUAGE = ContextVar("language", default=ENGLISH)


def language_named(name: str) -> str | None:
    """From a locale's name or a language tag. None if there is no such translation."""
    first, *rest = re.split(r"[-_.@]", name.strip().lower())
    if first in ("en", "c", "posix"):
        return ENGLISH
    traditional = "hans" not in rest and {"hant", "tw", "hk", "mo"} & set(rest)
    return CHINESE if first == "zh" and not traditional else None


def set_by_user() -> str | None:
    """What JUDGE_LANG says."""
    if not (name := os.environ.get("JUDGE_LANG")):
        return None
    if language := language_named(name):
        return language
    raise UsageError(f"JUDGE_LANG is {name!r}, which is not a known language. Use en or zh_CN.")


def from_environment() -> str:
    """JUDGE_LANG, or else the locale. As in GNU gettext, the C locale overrides LANGUAGE."""
    if language := set_by_user():
        return language
    locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG"))), "C")
    if locale.partition(".")[0] in ("C", "POSIX"):
        return ENGLISH
    names = [*os.environ.get("LANGUAGE", "").split(":"), locale]
    return next(filter(None, map(language_named, names)), ENGLISH)


@contextlib.contextmanager
def speaking(language: str) -> Iterator[None]:
    token = LANGUAGE.set(language)
    try:
        yield
    finally:
        LANGUAGE.reset(token)
