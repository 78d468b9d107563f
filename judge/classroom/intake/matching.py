"""Finding the owner of each submission. A name that fits two students matches neither."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import TypeVar

from judge.classroom.intake.roster import Student
from judge.classroom.intake.submissions import Platform, Submission
from judge.classroom.intake.tables import tidy

T = TypeVar("T")


class Directory:
    """Looks students up by identifier or by name."""

    def __init__(self, students: Iterable[Student]) -> None:
        self._by_key: dict[str, set[Student]] = defaultdict(set)
        self._by_name: dict[str, set[Student]] = defaultdict(set)
        for student in students:
            for key in (f"id:{student.id.casefold()}", *student.keys):
                self._by_key[key].add(student)
            for spelling in _spellings(student.name):
                self._by_name[spelling].add(student)

    def with_key(self, key: str) -> Student | None:
        key = tidy(key).casefold()
        forms = (form for form in (f"id:{key}", key, f"mailbox:{key}") if form in self._by_key)
        return _only(self._by_key.get(next(forms, key), set()))

    def with_name(self, name: str) -> Student | None:
        return _only(self._by_name.get(_letters(name), set()))

    def find(self, word: str) -> Student | None:
        return self.with_key(word) or self.with_name(word)

    def same_as(self, other: Student) -> Student | None:
        """The student who has the same identifiers as a row of another list."""
        if (twin := self.with_key(other.id)) and twin.keys == other.keys:
            return twin
        mailboxes = {key for key in other.keys if key.startswith("mailbox:")}
        sharing = {found for key in other.keys - mailboxes if (found := self.with_key(key))}
        # A mailbox may be a username, but two different addresses belong to two people.
        usernames = (self._by_key.get(key.removeprefix("mailbox:"), ()) for key in mailboxes)
        return _only(sharing or {student for named in usernames for student in named})


def owning_students(
    roster: Sequence[Student], submissions: Sequence[Submission]
) -> list[Student | None]:
    """By Canvas's or Moodle's own id, or else by any identifier, and last by name."""
    directory = Directory(roster)
    prefix = _shared_prefix(directory, submissions)
    # If the roster has those ids, a student with the same name and another id is someone else.
    numbered = any(s.platform_id and directory.with_key(s.platform_id) for s in submissions)

    def owner(submission: Submission) -> Student | None:
        if (key := submission.platform_id) and numbered:
            student = directory.with_key(key)
            return student if student and not _belongs_to_a_team(submission, student) else None
        if key:
            return directory.with_name(submission.name)
        label = submission.label
        return directory.find(label) or directory.find(label.removeprefix(prefix))

    return [owner(submission) for submission in submissions]


def owning_teams(roster: Sequence[Student], submissions: Sequence[Submission]) -> list[str | None]:
    """The team that each submission is named after: `Team A_3` or `hw1-team-a`."""
    directory = Directory(roster)
    teams: dict[str, set[str]] = defaultdict(set)
    for student in roster:
        teams[_letters(student.team)].add(student.team)
    teams.pop("", None)

    def team(submission: Submission) -> str | None:
        name = submission.name
        if submission.platform is Platform.CANVAS:  # it gives the id of one member
            return None
        if submission.platform is None and directory.find(name):
            return None
        dashes = [] if submission.platform else re.finditer("[-_]", name)
        endings = (_letters(name[start:]) for start in (0, *(dash.end() for dash in dashes)))
        return _only(next((teams[end] for end in endings if end in teams), set()))

    return [team(submission) for submission in submissions]


def _belongs_to_a_team(submission: Submission, numbered: Student) -> bool:
    """Moodle numbers teams and participants separately, so they may have the same number."""
    if submission.platform is not Platform.MOODLE or numbered.name == numbered.id:
        return False
    words = filter(None, map(_letters, numbered.name.replace(",", " ").split()))
    labelled = {_letters(word) for word in (submission.name, *submission.name.split())}
    return labelled.isdisjoint([*words, *_spellings(numbered.name)])


def _shared_prefix(directory: Directory, submissions: Sequence[Submission]) -> str:
    """Clones are named like `hw1-ann`. With one prefix for all, `hw1-mary-ann` is not Ann's."""
    prefixes = Counter(
        submission.label[: dash.end()]
        for submission in submissions
        if not directory.find(submission.label)
        for dash in re.finditer("[-_]", submission.label)
        if directory.with_key(submission.label[dash.end() :])
    )

    def is_usual(prefix: str) -> bool:
        return 2 * sum(s.label.startswith(prefix) for s in submissions) > len(submissions)

    return next((prefix for prefix, _ in prefixes.most_common(3) if is_usual(prefix)), "")


def _spellings(name: str) -> set[str]:
    """`Lee, Ann Marie` is also `Ann Marie Lee`, and Canvas writes it `leeannmarie`."""
    words = name.replace(",", " ").split()
    return {_letters("".join(words[i:] + words[:i])) for i in range(len(words))} - {""}


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name).casefold())


def _only(options: set[T]) -> T | None:
    return next(iter(options)) if len(options) == 1 else None
