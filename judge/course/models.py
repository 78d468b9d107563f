"""The course's database. Assignments are files, so rows name them and their problems by text."""

import json
from datetime import UTC
from typing import ClassVar, Self

import msgspec
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils import timezone

from judge.course.files import INSTRUCTOR, LONGEST_NAME, STUDENT
from judge.files.cache import content_key
from judge.result import Result
from judge.toolchain.source import Source


class Person(AbstractBaseUser):
    """It follows the roster and course.yaml. Someone who leaves them keeps their work."""

    USERNAME_FIELD = "username"

    username = models.CharField(max_length=LONGEST_NAME, unique=True)  # the id, case-folded
    name = models.TextField()
    role = models.CharField(max_length=16)
    keys = models.JSONField(default=list)  # to know the person again if the roster's ids change
    is_active = models.BooleanField(default=True)
    nickname = models.CharField(max_length=30, unique=True)
    token = models.CharField(max_length=64, null=True, unique=True)  # its SHA-256

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()

    @property
    def is_staff(self) -> bool:
        return self.role != STUDENT

    @property
    def is_instructor(self) -> bool:
        return self.role == INSTRUCTOR


class Invitation(models.Model):
    person = models.ForeignKey(Person, models.CASCADE)
    secret = models.CharField(max_length=64, unique=True)  # its SHA-256
    expires = models.DateTimeField()


class Setting(models.Model):
    """Each assignment's seed and last known teams, and the checksums of the course's files."""

    name = models.CharField(max_length=200, unique=True)
    value = models.JSONField()


class _OfAssignment(models.Model):
    person = models.ForeignKey(Person, models.PROTECT)
    assignment = models.CharField(max_length=100)

    class Meta:
        abstract = True


class _OfProblem(_OfAssignment):
    problem = models.CharField(max_length=255)

    class Meta:
        abstract = True


class Submission(_OfProblem):
    graded = models.BooleanField()  # or only tested
    at = models.DateTimeField()
    files = models.TextField()  # the JSON of a Source
    voided = models.BooleanField(default=False)  # on the leaderboard

    class Meta:
        indexes = (models.Index(fields=["assignment", "person"]),)

    @property
    def source(self) -> Source:
        return msgspec.json.decode(self.files, type=Source, dec_hook=lambda kind, text: kind(text))


class Rejudge(models.Model):
    class State(models.TextChoices):
        OPEN = "open"
        APPLIED = "applied"
        DISCARDED = "discarded"

    assignment = models.CharField(max_length=100)
    scope = models.TextField()  # in words
    by = models.ForeignKey(Person, models.PROTECT)
    why = models.TextField()
    at = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=16, default=State.OPEN)


class Job(_OfProblem):
    """One piece of work for a worker. It gets one outcome, however often it is run."""

    class State(models.TextChoices):
        HELD = "held"  # until its student has room in the queue
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        CANCELLED = "cancelled"

    UNFINISHED = (State.HELD, State.WAITING, State.RUNNING)

    submission = models.ForeignKey(Submission, models.PROTECT, null=True)
    rejudge = models.ForeignKey(Rejudge, models.PROTECT, null=True)
    counts = models.BooleanField(default=False)  # whether its result is its submission's
    task = models.TextField(blank=True)  # the JSON of an Errand, if it has no submission
    route = models.CharField(max_length=40)  # what a worker must have
    state = models.CharField(max_length=16, default=State.WAITING)
    queued = models.DateTimeField(default=timezone.now)
    sent = models.BooleanField(default=False)  # whether the broker has this attempt
    attempt = models.IntegerField(default=1)
    failures = models.IntegerField(default=0)  # of attempts that had begun
    worker = models.TextField(blank=True)
    finished = models.DateTimeField(null=True)
    basis = models.CharField(max_length=32, blank=True)  # the digest of its problem and rules
    outcome = models.TextField(blank=True)  # the JSON of a Result, or of an errand's reply
    brief = models.TextField(blank=True)  # the Result with only what a grade needs
    verdict = models.CharField(max_length=20, blank=True)
    device = models.TextField(blank=True)
    ratio = models.FloatField(null=True)
    tier = models.TextField(blank=True)

    class Meta:
        indexes = (
            models.Index(fields=["state", "queued"]),
            models.Index(fields=["assignment", "person"]),
        )
        constraints = (
            models.UniqueConstraint(
                fields=["submission"], condition=models.Q(counts=True), name="one_result_counts"
            ),
        )

    @classmethod
    def graded(cls) -> "models.QuerySet[Job]":
        """For each graded submission, the job whose result counts, or will."""
        return cls.objects.filter(counts=True, submission__graded=True)

    @property
    def fingerprint(self) -> str:
        """A restored course gives the numbers of lost jobs to new ones. This tells them apart."""
        sent = self.submission
        return content_key(
            [
                self.assignment,
                self.problem,
                self.task,
                sent.files + sent.at.astimezone(UTC).isoformat() if sent else "",
            ]
        )

    @property
    def result(self) -> Result:
        return Result.from_dict(json.loads(self.outcome))

    @property
    def brief_result(self) -> Result:
        return Result.from_dict(json.loads(self.brief))


class Decision(_OfAssignment):
    """What staff have entered for one student, with the keys of an adjustments file."""

    entries = models.JSONField(default=dict)
    team = models.TextField(blank=True)

    class Meta:
        unique_together = (("assignment", "person"),)

    @classmethod
    def of(cls, assignment: str, person: Person) -> "Decision":
        """An empty one, if nothing has been entered."""
        about = {"assignment": assignment, "person": person}
        return cls.objects.filter(**about).first() or cls(**about)

    @property
    def revision(self) -> str:
        return content_key([json.dumps(self.entries, sort_keys=True), self.team])


class Mark(_OfAssignment):
    """A student's present grade. It is computed from the rest, and kept so that pages are quick."""

    record = models.TextField()  # the JSON of a scoring Record
    words = models.TextField()  # as the log shows it
    total = models.FloatField(null=True)
    so_far = models.FloatField()  # without the parts that are held
    standing = models.CharField(max_length=16)
    handed_in = models.BooleanField()
    late_days = models.IntegerField(null=True)  # None while late work is held

    class Meta:
        unique_together = (("assignment", "person"),)


class LogEntry(models.Model):
    at = models.DateTimeField(default=timezone.now)
    who = models.TextField()
    what = models.TextField()
    why = models.TextField()
    person = models.ForeignKey(Person, models.PROTECT, null=True)
    assignment = models.CharField(max_length=100, blank=True)
    before = models.TextField(blank=True)
    after = models.TextField(blank=True)


class RegradeRequest(_OfProblem):
    at = models.DateTimeField(default=timezone.now)
    text = models.TextField()
    answer = models.TextField(blank=True)
    answered_by = models.TextField(blank=True)


class Draft(_OfProblem):
    """What is in a student's editor."""

    suffix = models.CharField(max_length=8)
    text = models.TextField()
    saved = models.DateTimeField(default=timezone.now)

    class Meta:
        unique_together = (("person", "assignment", "problem", "suffix"),)


class KeptDraft(_OfProblem):
    at = models.DateTimeField(default=timezone.now)
    reason = models.CharField(max_length=16)
    language = models.CharField(max_length=16)
    text = models.TextField()

    @property
    def name(self) -> str:
        return f"backup-{self.pk}"

    @property
    def time(self) -> str:
        return self.at.isoformat()


class HintCount(_OfProblem):
    shown = models.IntegerField(default=0)

    class Meta:
        unique_together = (("person", "assignment", "problem"),)
