"""Storing what staff enter for a student, and changing the grades that follow from it."""

from collections.abc import Mapping
from typing import Any

from judge.course.database import writing
from judge.course.files import Course, Posting
from judge.course.marks.decisions import adjustment_of, check_whole, describe
from judge.course.marks.marking import Cause, update
from judge.course.marks.teams import teammates
from judge.course.models import Decision, Person
from judge.errors import UsageError
from judge.i18n import _, recorded

Entries = Mapping[str, Any]


class ChangedError(UsageError):
    pass


def enter(
    course: Course,
    posting: Posting,
    student: Person,
    wanted: tuple[Entries, str],
    basis: str,
    cause: Cause,
    *,
    whole_team: bool = False,
) -> None:
    """`wanted` has the entries and the team. `basis` is the revision that the form showed.

    With `whole_team`, the entries that change here change for the teammates too. If none
    changes, the teammates get them all.
    """
    entries, team = wanted
    with writing():
        old = Decision.of(posting.name, student)
        if old.revision != basis:
            now = describe(old.entries, old.team) or "nothing"
            raise ChangedError(
                _("Someone else has changed this to: {now}. Save again to replace it.", now=now)
            )
        before, mates = (
            {} if old.entries == entries else old.entries,
            teammates(posting, student.username),
        )
        _store(posting, old, entries, team, cause)
        new_mates = teammates(posting, student.username)
        for mate in Person.objects.filter(username__in=new_mates if whole_team else []):
            if mate != student:
                theirs = Decision.of(posting.name, mate)
                _store(
                    posting, theirs, _merged(theirs.entries, before, entries), theirs.team, cause
                )
        update(course, posting, list(Person.objects.filter(username__in=mates + new_mates)), cause)


def _store(posting: Posting, decision: Decision, entries: Entries, team: str, cause: Cause) -> None:
    from_file = posting.from_file(
        name := decision.person.username, team or posting.teams.get(name, "")
    )
    check_whole(adjustment_of(entries, posting.assignment).on_top_of(from_file))
    before, after = describe(decision.entries, decision.team), describe(entries, team)
    if before != after:
        decision.entries, decision.team = dict(entries), team
        decision.save()
        about = {"person": decision.person, "assignment": posting.name}
        cause.log(recorded("Entries"), before=before, after=after, **about)


def _merged(own: Entries, before: Entries, after: Entries) -> dict[str, Any]:
    """`own`, with whatever changed from `before` to `after`."""
    merged = dict(own)
    for key in {*before, *after}:
        old, new = before.get(key), after.get(key)
        if isinstance(old or new, dict):
            merged[key] = _merged(own.get(key, {}), old or {}, new or {})
        elif old != new:
            merged[key] = new
    return {key: value for key, value in merged.items() if value}
