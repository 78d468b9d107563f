"""Moments, lengths of time, and what lateness costs."""

import math
import re
from dataclasses import dataclass
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from judge.files.document import Field, suggestion

_UNITS = ("minutes", "hours", "days", "weeks")
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)?\s*(m|min|minute|h|hr|hour|d|day|w|week)s?")
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
_DAY = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T, ]+(.*))?")
_WRITTEN = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)?\s*([AP]M)?\s*(\S*)", re.I)


@dataclass(frozen=True)
class LatePolicy:
    """With no penalty and no cutoff, lateness is reported and costs nothing."""

    penalty: float = 0.0  # a fraction of the points earned
    per: timedelta | None = None  # charged for each period begun; None charges it once
    grace: timedelta = timedelta(0)
    cutoff: timedelta | None = None  # anything later earns nothing

    @classmethod
    def read(cls, field: Field) -> "LatePolicy":
        keys = field.record([], ["penalty", "per", "grace", "cutoff"])
        if "per" in keys and ("penalty" not in keys or not length(keys["per"])):
            keys["per"].fail("this needs a `penalty` beside it, and a length above zero")
        return cls(
            percentage(keys["penalty"]) if "penalty" in keys else 0.0,
            length(keys["per"]) if "per" in keys else None,
            length(keys["grace"]) if "grace" in keys else timedelta(0),
            length(keys["cutoff"]) if "cutoff" in keys else None,
        )

    def cost(self, late: timedelta) -> float:
        """The fraction of the points that work this late loses."""
        if late <= self.grace:
            return 0.0
        if self.cutoff is not None and late > self.cutoff:
            return 1.0
        return min(1.0, self.penalty * (math.ceil(late / self.per) if self.per else 1))

    def cost_of_any_lateness(self, *, extended: bool) -> float | None:
        """For work known only to have missed the class's deadline. None if the time matters."""
        least = 0.0 if extended else self.cost(timedelta(seconds=1))
        return least if least == self.cost(timedelta.max) else None


def percentage(field: Field) -> float:
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", field.text())
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        field.fail(f"expected a percentage from 0% to 100%, not '{field.text()}'")
    return percent / 100


def is_length(field: Field) -> bool:
    return _LENGTH.fullmatch(field.text().lower()) is not None


def length(field: Field) -> timedelta:
    if field.text() == "0":
        return timedelta(0)
    if not (found := _LENGTH.fullmatch(field.text().lower())):
        field.fail(f"expected a length such as 15 minutes or 2 days, not '{field.text()}'")
    unit = next(unit for unit in _UNITS if unit[0] == found[2][0])
    try:
        return timedelta(**{unit: float(found[1] or 1)})
    except OverflowError:
        field.fail(f"{field.text()} is too long")


def zone(field: Field) -> tzinfo:
    if fixed := _fixed_zone(field.text()):
        return fixed
    try:
        return ZoneInfo(field.text())
    except (ZoneInfoNotFoundError, ValueError, OSError):
        near = suggestion(field.text(), available_timezones())
        fix = near if near.endswith("?") else "write one like Europe/Paris or +08:00"
        field.fail(f"'{field.text()}' is not a time zone; {fix}")


def moment(field: Field, local: tzinfo | None) -> datetime:
    try:
        return parse_moment(field.text(), local)
    except ValueError as error:
        field.fail(str(error))


def due(field: Field, local: tzinfo | None) -> datetime:
    """A deadline. Whoever writes 23:59 means the end of the day."""
    stated = moment(field, local)
    return stated.replace(second=59) if stated.time() == time(23, 59) else stated


def parse_moment(text: str, local: tzinfo | None) -> datetime:
    """Year first, or with the month's English name. A day alone means its last second.

    The result has a fixed offset, so differences hold across a change of the clocks.
    """
    try:
        naive, stated = _split_moment(" ".join(text.split()))
    except ValueError:
        raise ValueError(
            f"cannot tell for sure what time '{text}' is; write it like 2027-03-01 23:59"
        ) from None
    if not (where := stated or local):
        raise ValueError(f"'{text}' has no time zone; add `timezone` to the assignment")
    return naive.replace(tzinfo=timezone(where.utcoffset(naive) or timedelta(0)))


def _split_moment(text: str) -> tuple[datetime, tzinfo | None]:
    if found := _DAY.fullmatch(text):
        day, rest = datetime(*map(int, found.groups()[:3])), found[4]  # type: ignore[arg-type]
    else:
        words = re.sub(r"^[a-z]+day\b|,|\bat\b", " ", text, flags=re.I).split()
        day, rest = _written_day(" ".join(words[:3])), " ".join(words[3:])
    if not (clock := _CLOCK.fullmatch(rest or "23:59:59")):
        raise ValueError
    hour, stated = int(clock[1]), _fixed_zone(clock[5])
    if (clock[5] and not stated) or (clock[4] and hour > 12):
        raise ValueError
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4].upper() == "PM")
    return day.replace(hour=hour, minute=int(clock[2]), second=int(clock[3] or 0)), stated


def _written_day(text: str) -> datetime:
    for form in _WRITTEN[:-1]:
        try:
            return datetime.strptime(text, form)
        except ValueError:
            continue
    return datetime.strptime(text, _WRITTEN[-1])


def _fixed_zone(text: str) -> tzinfo | None:
    if text.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if (found := _OFFSET.fullmatch(text)) and int(found[2]) < 23:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    return None


def describe(late: timedelta) -> str:
    """Such as `1 day 3 hours`, rounded up to the minute."""
    days, minutes = divmod(math.ceil(late.total_seconds() / 60), 24 * 60)
    counts = {"day": days, "hour": minutes // 60, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)
