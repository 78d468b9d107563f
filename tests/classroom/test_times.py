from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from judge.classroom.times import parse_moment

CHICAGO = ZoneInfo("America/Chicago")


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01 23:59",
        "2027/3/1 11:59 pm",
        "2027.03.01, 23:59",
        "2027-03-02T05:59:00.250Z",
        "2027-03-02 13:59:00 +0800",
        "2027-03-02 13:59 UTC+8",
        "2027-03-02 00:59 GMT-05:00",
        "Monday, 1 March 2027, 11:59 PM",
        "Mar 1, 2027 at 11:59pm",
        "March 1st 2027 23:59",
    ],
)
def test_one_moment_in_many_spellings(text):
    assert parse_moment(text, CHICAGO) == datetime(2027, 3, 2, 5, 59, tzinfo=UTC)


def test_a_day_alone_means_its_last_second():
    assert parse_moment("1 March 2027", UTC) == datetime(2027, 3, 1, 23, 59, 59, tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("03/01/2027 23:59", "1.3.2027", "27-03-01", "1 Mar 27", "March 2027", "March 1 23:59"),
        *("2027", "2027-03", "2027-13-01", "2027-02-30", "2027-03-01 24:30", "Friday", "46447"),
        *("2027-03-01 23:59 CST", "2027-03-01 11", "2027-03-01 13:00 PM", "2027-03-01 23.59"),
        *("2027-03-01 23:59 +9900", "Montag, 1. März 2027, 23:59", "1 Mar 27 12:00 +0100"),
    ],
)
def test_a_date_that_is_ambiguous_or_incomplete_is_refused(text):
    with pytest.raises(ValueError, match="cannot tell for sure"):
        parse_moment(text, CHICAGO)


def test_lateness_is_real_time_across_a_change_to_summer_time():
    before, after = (parse_moment(f"2027-03-{day} 12:00", CHICAGO) for day in (13, 14))
    assert after - before == timedelta(hours=23)
