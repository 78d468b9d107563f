"""`judge course invite`: links for many people at once."""

from collections.abc import Sequence

from judge.classroom.intake.tables import csv_text
from judge.course.config import ServerConfig
from judge.course.database import writing
from judge.course.files import Course
from judge.course.models import Person
from judge.course.people import follow_roster, invite
from judge.errors import UsageError


def invitations_csv(config: ServerConfig, names: Sequence[str]) -> str:
    """With no names, for everyone who has never signed in."""
    course = Course.load(config.folder)
    usernames = {name: course.identify(name) for name in names}
    if unknown := [name for name, username in usernames.items() if username is None]:
        raise UsageError(f"{unknown[0]} is neither one student of the roster, nor staff.")
    follow_roster(course)
    people = Person.objects.filter(is_active=True).order_by("username")
    chosen = {"username__in": usernames.values()} if names else {"last_login": None}
    with writing():
        rows = [
            [person.username, person.name, _email(person), invite(person, config.url)]
            for person in people.filter(**chosen)
        ]
    return csv_text([["username", "name", "email", "link"], *rows])


def _email(person: Person) -> str:
    return next((key for key in [person.username, *person.keys] if "@" in key), "")
