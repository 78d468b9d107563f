"""Accounts: following the roster, invitations and personal tokens."""

import hashlib
import secrets
from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.urls import reverse
from django.utils import timezone

from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import Student
from judge.course.database import writing
from judge.course.files import INSTRUCTOR, STUDENT, Course
from judge.course.models import Invitation, Person

INVITATION_DAYS = 30


def follow_roster(course: Course) -> None:
    """Make an account for everyone who is listed, and close those of all others."""
    listed: dict[str, tuple[str, str, list[str]]] = {
        name: (name, role, []) for name, role in course.staff.items()
    }
    listed |= {name: (s.name, STUDENT, sorted(s.keys)) for name, s in course.students.items()}
    with writing():
        people = {person.username: person for person in Person.objects.all()}
        _follow_new_ids(course, people)
        nicknames = {person.nickname for person in people.values()}
        for username, facts in listed.items():
            person = people.get(username) or _new_person(username, nicknames)
            if (person.name, person.role, person.keys) != facts or not person.is_active:
                person.name, person.role, person.keys, person.is_active = *facts, True
                person.save()
        gone = [person.pk for name, person in people.items() if name not in listed]
        Person.objects.filter(pk__in=gone).update(is_active=False)


def _follow_new_ids(course: Course, people: dict[str, Person]) -> None:
    """Another export may put another identifier first. The student keeps their account."""
    newcomers = Directory(s for name, s in course.students.items() if name not in people)
    for username, person in list(people.items()):
        if person.role != STUDENT or username in course.students or username in course.staff:
            continue
        same = newcomers.same_as(Student(username, person.name, frozenset(person.keys)))
        # A mailbox or a bare number alone could be someone else's.
        shared = same.keys & set(person.keys) if same else frozenset()
        is_sure = same and (same.name == person.name or any("@" in key for key in shared))
        if same and is_sure and same.id.casefold() not in people:
            person.username = same.id.casefold()
            person.save()
            people[person.username] = people.pop(username)


def _new_person(username: str, nicknames: set[str]) -> Person:
    while (nickname := f"Student {secrets.token_hex(3)}") in nicknames:
        pass
    nicknames.add(nickname)
    return Person(username=username, nickname=nickname, password=make_password(None))


def invite(person: Person, site: str) -> str:
    """A link at which the person chooses a password. Earlier links work until one is used."""
    secret, expires = secrets.token_urlsafe(32), timezone.now() + timedelta(days=INVITATION_DAYS)
    with writing():
        Invitation.objects.create(person=person, secret=_digest(secret), expires=expires)
    return site + reverse("invitation", args=[secret])


def first_instructors() -> list[Person]:
    """All the instructors, until one of them has signed in."""
    instructors = list(Person.objects.filter(is_active=True, role=INSTRUCTOR))
    return [] if any(person.last_login for person in instructors) else instructors


def invited(secret: str) -> Person | None:
    valid = {"invitation__secret": _digest(secret), "invitation__expires__gt": timezone.now()}
    return Person.objects.filter(is_active=True, **valid).first()


def accept(secret: str, password: str) -> Person | None:
    """This signs the person out elsewhere, and ends their token."""
    hashed = make_password(password)  # slow, so not under the lock
    with writing():
        if person := invited(secret):
            person.password, person.token = hashed, None
            person.save()
            person.invitation_set.all().delete()
    return person


def new_token(person: Person) -> str:
    """It replaces the person's old one."""
    token = f"judge_{secrets.token_urlsafe(32)}"
    with writing():
        Person.objects.filter(pk=person.pk).update(token=_digest(token))
    return token


def token_owner(token: str) -> Person | None:
    return Person.objects.filter(is_active=True, token=_digest(token)).first()


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
