"""Which work is ordered before which, by the rules of streams and whatever the timing was."""

DEFAULT = 0
_LEGACY = 1  # cudaStreamLegacy, another name for the default stream


class Timeline:
    """Each piece of work is one bit. A set of them is an integer."""

    def __init__(self) -> None:
        self._count = 0
        self._finished = 0  # what the host has waited for
        self._streams: dict[int, int] = {}  # all that each stream's next work must wait for
        self._events: dict[int, int] = {}
        self._non_blocking: set[int] = set()

    def create(self, stream: int, *, non_blocking: bool) -> None:
        """A destroyed stream's handle may come back, so the old one moves to a spare key."""
        retired = -len(self._streams) - 1
        self._streams[retired], self._streams[stream] = self._streams.get(stream, 0), 0
        if stream in self._non_blocking:
            self._non_blocking.add(retired)
        (self._non_blocking.add if non_blocking else self._non_blocking.discard)(stream)

    def create_event(self, event: int) -> None:
        self._events[event] = 0

    def ahead_in(self, stream: int) -> int:
        """All that would finish before work put in `stream` now begins."""
        stream = _named(stream)
        ahead = self._finished | self._streams.get(stream, 0)
        if stream == DEFAULT:
            for other, work in self._streams.items():
                ahead |= 0 if other in self._non_blocking else work
        elif stream not in self._non_blocking:
            ahead |= self._streams.get(DEFAULT, 0)
        return ahead

    def submit(self, stream: int) -> tuple[int, int]:
        """The new work's bit, and the set ordered before it."""
        bit, ahead = 1 << self._count, self.ahead_in(stream)
        self._count += 1
        self._streams[_named(stream)] = ahead | bit
        return bit, ahead

    def record(self, event: int, stream: int) -> tuple[int, int]:
        """Like `submit`: a record has its own place in the order."""
        bit, ahead = self.submit(stream)
        self._events[event] = ahead | bit
        return bit, ahead

    def await_event(self, stream: int, event: int) -> None:
        self._streams[_named(stream)] = self.ahead_in(stream) | self._events.get(event, 0)

    def finish_stream(self, stream: int) -> None:
        self._finished = self.ahead_in(stream)

    def finish_event(self, event: int) -> None:
        self._finished |= self._events.get(event, 0)

    def finish_all(self) -> None:
        self._finished = (1 << self._count) - 1

    def is_finished(self, bit: int) -> bool:
        return bool(self._finished & bit)


def _named(stream: int) -> int:
    return DEFAULT if stream == _LEGACY else stream
