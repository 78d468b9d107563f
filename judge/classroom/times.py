"""Reading dates, lengths of time and time zones as people write them."""

import math
import re
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from dateutil import parser

from judge.files.document import Field, suggestion
from judge.i18n import ngettext

_UNITS = ("minutes", "hours", "days", "weeks")
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)?\s*(m|min|minute|h|hr|hour|d|day|w|week)s?")
_OFFSET = re.compile(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")
_LAST_YEAR = 9600  # a leap year
_LONGEST = 100  # characters of a date
# A part that the text leaves out comes from the default, so it differs between these two.
_DEFAULTS = (datetime(2000, 1, 1, 0, 0), datetime(2004, 3, 2, 1, 0))


def is_length(field: Field) -> bool:
    return _LENGTH.fullmatch(field.text().lower()) is not None


def length(field: Field) -> timedelta:
    if field.text() == "0":
        return timedelta(0)
    if not (found := _LENGTH.fullmatch(field.text().lower())):
        field.fail(f"expected a length such as 15 minutes or 2 days, not '{field.text()}'")
    unit = next(unit for unit in _UNITS if unit[0] == found[2][0])
    amount = float(found[1] or 1)
    if amount > timedelta(days=36500) / timedelta(**{unit: 1}):
        field.fail(f"{field.text()} is too long")
    return timedelta(**{unit: amount})


def describe(span: timedelta) -> str:
    """Such as `1 day 3 hours`, rounded up to the minute."""
    days, minutes = divmod(math.ceil(span.total_seconds() / 60), 24 * 60)
    counts = {"day": days, "hour": minutes // 60, "minute": minutes % 60}
    return " ".join(f"{n} {unit}{'s' * (n != 1)}" for unit, n in counts.items() if n)


def for_reader(described: str) -> str:
    """What `describe` gave, which is stored in English, in the reader's language."""

    def words(found: re.Match[str]) -> str:
        count = int(found[1])
        return {
            "day": ngettext("{count} day", "{count} days", count),
            "hour": ngettext("{count} hour", "{count} hours", count),
            "minute": ngettext("{count} minute", "{count} minutes", count),
        }[found[2]]

    return re.sub(r"(\d+) (day|hour|minute)s?", words, described)


def zone(field: Field) -> tzinfo:
    text = field.text()
    if text.upper() in ("Z", "UTC", "GMT"):
        return UTC
    if (found := _OFFSET.fullmatch(text)) and int(found[2]) < 23:
        offset = timedelta(hours=int(found[2]), minutes=int(found[3] or 0))
        return timezone(-offset if found[1] == "-" else offset)
    try:
        return ZoneInfo(text)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        near = suggestion(text, available_timezones())
        fix = near if near.endswith("?") else "write one like Europe/Paris or +08:00"
        field.fail(f"'{text}' is not a time zone; {fix}")


def moment(field: Field, local: tzinfo | None) -> datetime:
    try:
        stated = parse_moment(field.text(), local)
    except ValueError as error:
        field.fail(str(error))
    # People write 9999-12-31 for never, but no day can be added to that.
    return stated.replace(year=_LAST_YEAR) if stated.year > _LAST_YEAR else stated


def due(field: Field, local: tzinfo | None) -> datetime:
    """A deadline. One at 23:59 includes the whole of that minute."""
    stated = moment(field, local)
    return stated.replace(second=59) if stated.time() == time(23, 59) else stated


def opening(field: Field, local: tzinfo | None) -> datetime:
    """A start: `now`, or a moment. A day alone means its first second."""
    if field.text().lower() == "now":
        return datetime.fromtimestamp(0, UTC)
    stated = moment(field, local)
    is_day = stated.time() == time(23, 59, 59) and ":59" not in field.text()
    return stated.replace(hour=0, minute=0, second=0) if is_day else stated


def parse_moment(text: str, local: tzinfo | None) -> datetime:
    """The year comes first, or the month has its English name. A day alone means its last second.

    The result has a fixed offset, so differences are right across a change to summer time.
    """
    try:
        parsed = _parse(text)
    except (ValueError, ArithmeticError):
        raise ValueError(
            f"cannot tell for sure what time '{text}' is; write it like 2027-03-01 23:59"
        ) from None
    if not (where := parsed.tzinfo or local):
        raise ValueError(f"'{text}' has no time zone; add `timezone` to the assignment")
    offset = where.utcoffset(parsed.replace(tzinfo=None))
    return parsed.replace(microsecond=0, tzinfo=timezone(offset or timedelta(0)))


def _parse(text: str) -> datetime:
    """Raises ValueError for text that has more than one meaning."""
    names_month = any(map(parser.parserinfo().month, re.findall("[A-Za-z]+", text)))
    if len(text) > _LONGEST or not (re.search if names_month else re.match)(r"\s*\d{4}", text):
        raise ValueError("the order of day, month and year is not certain")
    # People mean east of Greenwich by UTC+8. dateutil follows POSIX, where it means west.
    text = re.sub(r"(?:UTC|GMT)(?=[+-])", "", text)
    first, second = (parser.parse(text, default=day, tzinfos=_stated_zone) for day in _DEFAULTS)
    if first.date() != second.date() or str(first.year) not in text:
        raise ValueError("a part of the date is missing")
    if first.hour != second.hour:
        return first.replace(hour=23, minute=59, second=59)
    if not re.search(r"\d:\d|T\d{4}|\d\s*[ap]\.?m", text, re.I):
        raise ValueError("a number alone may not be an hour")
    return first


def _stated_zone(name: str | None, offset: int | None) -> tzinfo | None:
    if offset is None and name:
        raise ValueError("an abbreviation such as CST names several time zones")
    return None if offset is None else timezone(timedelta(seconds=offset))
