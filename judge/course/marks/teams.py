"""Who shares submissions with whom."""

from collections.abc import Mapping

from judge.classroom.intake.roster import team_key
from judge.course.database import writing
from judge.course.files import Posting
from judge.course.models import Decision, Setting


def teams(posting: Posting) -> dict[str, str]:
    """By username. What staff entered wins over the files."""
    if not posting.assignment.teams:
        return {}
    moved = Decision.objects.filter(assignment=posting.name).exclude(team="")
    known = {**_with_leavers(posting), **dict(moved.values_list("person__username", "team"))}
    return {name: team for name, team in known.items() if name not in posting.staff}


def teammates(posting: Posting, username: str, known: Mapping[str, str] | None = None) -> list[str]:
    """With the person themselves."""
    known = teams(posting) if known is None else known
    if not (own := team_key(known.get(username, ""))):
        return [username]
    return [name for name, team in known.items() if team_key(team) == own]


def remember_teams(posting: Posting) -> None:
    """So that a team keeps the work of a member who later leaves the roster."""
    with writing():
        Setting.objects.update_or_create({"value": _with_leavers(posting)}, name=_setting(posting))


def _with_leavers(posting: Posting) -> dict[str, str]:
    stored = Setting.objects.filter(name=_setting(posting)).first()
    earlier: dict[str, str] = stored.value if stored else {}
    left = {name: team for name, team in earlier.items() if name not in posting.students}
    return {**left, **posting.teams}


def _setting(posting: Posting) -> str:
    return f"teams of {posting.name}"
