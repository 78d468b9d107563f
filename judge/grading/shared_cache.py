"""Values that several threads use at once, kept in memory up to a bound."""

import contextlib
import threading
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Generic, TypeVar

from judge.sandbox.process import CancelledError

_Value = TypeVar("_Value")


@dataclass(eq=False)
class _Entry(Generic[_Value]):
    value: _Value
    weight: int
    users: int = 0


class SharedCache(Generic[_Value]):
    """Over the bound, it drops the least recently used values that nobody is using."""

    def __init__(self, bound: int, close: Callable[[_Value], None] = lambda _: None) -> None:
        self.bound, self._close = bound, close
        self._entries: dict[Hashable, _Entry[_Value]] = {}  # the least recently used first
        self._lock = threading.Lock()

    @property
    def weight(self) -> int:
        with self._lock:
            return sum(entry.weight for entry in self._entries.values())

    @contextlib.contextmanager
    def lease(self, key: Hashable, make: Callable[[], _Value], weight: int = 1) -> Iterator[_Value]:
        """`make` runs under a lock, so slow work belongs in a future that it returns.

        If the block raises an error, the value may be the cause, so later leases make a new one.
        """
        with self._lock:
            entry = self._entries.pop(key, None) or _Entry(make(), weight)
            self._entries[key] = entry
            entry.users += 1
        suspect = False
        try:
            self.trim(self.bound)
            yield entry.value
        except Exception as error:
            suspect = not isinstance(error, CancelledError)
            raise
        finally:
            with self._lock:
                entry.users -= 1
                if suspect and self._entries.get(key) is entry:
                    del self._entries[key]
                orphaned = not entry.users and self._entries.get(key) is not entry
            if orphaned:
                self._close(entry.value)
            self.trim(self.bound)

    def trim(self, bound: int) -> None:
        dropped = []
        with self._lock:
            excess = sum(entry.weight for entry in self._entries.values()) - bound
            for key, entry in list(self._entries.items()):
                if excess > 0 and not entry.users:
                    excess -= entry.weight
                    dropped.append(self._entries.pop(key).value)
        for value in dropped:
            self._close(value)
