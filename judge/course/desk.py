"""The desk of one person in one assignment. Files are in the database, and work joins the queue."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from django.db.models import F, QuerySet
from django.http import Http404, HttpRequest
from django.utils import timezone
from django.utils.encoding import iri_to_uri

from judge.course.database import writing
from judge.course.files import Posting
from judge.course.handing_in import NOT_YOUR_FAULT, check_rate, hand_in, shown_to, task_of
from judge.course.judging import queue
from judge.course.judging.tickets import Errand
from judge.course.models import Draft, HintCount, Job, KeptDraft, Person
from judge.course.site import Site
from judge.course.sources import source_from
from judge.errors import UsageError
from judge.files.suffixes import LANGUAGES
from judge.i18n import LANGUAGE, _, reworded
from judge.learning.editing import ConflictError, Document, plain_text, source_language
from judge.learning.hints import HintSet
from judge.learning.history import Attempt
from judge.learning.workspace import SUFFIXES, starter_text
from judge.problem.explanation import explained
from judge.problem.model import Problem
from judge.result import Verdict
from judge.toolchain.source import Source
from judge.web.desk import Desk, Judged, TaskState
from judge.web.orders import Order, failing_case
from judge.web.task_states import Cancelled, Failed, Running

_MOST_BACKUPS = 50  # for one problem
_FAILURES_SEARCHED = 5


class CourseDesk(Desk):
    def __init__(
        self, request: HttpRequest, site: Site, posting: Posting, person: Person, now: datetime
    ) -> None:
        self._request, self._site, self._now = request, site, now
        self._posting, self._person = posting, person
        self.prefix = iri_to_uri(f"/assignments/{posting.name}")
        self.shows_seeds, self.zone = person.is_staff, site.course.zone
        self.may_look_early = person.is_staff
        self.scope = f"{person.pk}:{'/'.join(request.path.split('/')[:5])}:"  # up to the slug

    def problem(self, slug: str) -> Problem:
        return task_of(self._posting, slug).problem

    def languages(self, problem: Problem) -> list[str]:
        allowed = self._posting.assignment.languages
        usable = [n for n in super().languages(problem) if LANGUAGES[SUFFIXES[n]] in allowed]
        if not usable:
            raise UsageError(
                _(
                    "{slug} has no starter in {allowed}.",
                    slug=problem.slug,
                    allowed=" or ".join(allowed),
                )
            )
        return usable

    def newest_language(self, problem: Problem) -> str:
        usable = self.languages(problem)
        for draft in Draft.objects.filter(**self._own(problem)).order_by("-saved")[:1]:
            if (language := source_language(_source(draft.suffix, draft.text))) in usable:
                return language
        return usable[0]

    def document(self, problem: Problem, language: str) -> Document:
        suffix = SUFFIXES[language]
        draft = Draft.objects.filter(**self._own(problem), suffix=suffix).first()
        text = draft.text if draft else starter_text(problem, language)
        return Document(Path(f"solution{suffix}"), text, draft is not None)

    def save(self, problem: Problem, language: str, text: str, revision: str) -> Document:
        text = plain_text(text)
        with writing():
            current = self.document(problem, language)
            if current.revision != revision and not (current.exists and current.text == text):
                raise ConflictError(current)
            saved = {"text": text, "saved": timezone.now()}
            Draft.objects.update_or_create(saved, **self._own(problem), suffix=SUFFIXES[language])
        return Document(current.path, text, True)

    def source(self, problem: Problem, language: str) -> Source:
        return _source(SUFFIXES[language], self.document(problem, language).text)

    def back_up(self, problem: Problem, language: str, text: str, reason: str) -> None:
        kept = {**self._own(problem), "language": language, "text": plain_text(text)}
        with writing():
            KeptDraft.objects.get_or_create({"reason": reason}, **kept)
            own = KeptDraft.objects.filter(**self._own(problem)).order_by("-pk")
            own.filter(pk__in=list(own.values_list("pk", flat=True)[_MOST_BACKUPS:])).delete()

    def backups(self, problem: Problem) -> list[KeptDraft]:
        return list(KeptDraft.objects.filter(**self._own(problem)).order_by("pk"))

    def hints_shown(self, hints: HintSet) -> int:
        count = HintCount.objects.filter(**self._owner(), problem=hints.key).first()
        return count.shown if count else 0

    def next_hint(self, hints: HintSet) -> int:
        with writing():
            count = HintCount.objects.get_or_create(**self._owner(), problem=hints.key)[0]
            HintCount.objects.filter(pk=count.pk).update(shown=F("shown") + 1)
        return count.shown + 1

    def explained(self, problem: Problem) -> Problem | None:
        """Students never get the answers of an instructor's own problem."""
        if self._person.is_staff:
            return explained(problem)
        allowed = self._posting.assignment.explains(task_of(self._posting, problem.slug))
        return explained(problem, private=False) if allowed else None

    def attempts(self, problem: Problem) -> list[Attempt]:
        judged = self._judged(problem).defer("outcome", "submission__files").order_by("submission")
        return [
            Attempt(
                sent.pk,
                problem.slug,
                sent.at.isoformat(),
                "submit" if sent.graded else "test",
                job.verdict,
                job.tier or None,
                job.ratio,
                job.device,
                bool(job.ratio and (speed := job.brief_result.speed) and speed.modelled),
            )
            for job in judged
            if (sent := job.submission)
        ]

    def attempt(self, problem: Problem, number: int) -> Judged:
        return self._as_judged(self._attempt(problem, number))

    def last_failure(self, problem: Problem) -> int | None:
        failed = self._judged(problem).exclude(verdict=Verdict.ACCEPTED).order_by("-submission")
        recent = failed[:_FAILURES_SEARCHED]
        return next((job.submission_id for job in recent if job.result.counterexample), None)

    def start(self, problem: Problem, order: Order, source: Source) -> str:
        where = self._posting, task_of(self._posting, problem.slug)
        if order.is_judged:
            sending = self._request, self._site, self._person, where, source, self._now
            return str(hand_in(*sending, graded=order.kind == "submit").pk)
        errand = Errand(order, source, self.prefix, language=LANGUAGE.get())
        if order.attempt is not None:
            failed = self._attempt(problem, order.attempt)
            failing_case(problem, order.attempt, failed.result)
            errand.failing = failed.outcome
        check_rate(self._request, self._person)
        job = queue.run_errand(*where, self._person, errand)
        self._site.dispatcher.wake()
        return str(job.pk)

    def state(self, problem: Problem, name: str) -> TaskState | None:
        if (job := self._job(problem, name)) is None:
            return None
        if job.state in Job.UNFINISHED:
            words, pause = queue.place_words(job)
            return Running(words, pause=pause)
        if job.state == Job.State.CANCELLED:
            return Cancelled()
        if job.submission:
            return self._as_judged(job)
        reply = json.loads(job.outcome)
        if "report" in reply:
            return dict(reply["report"])
        trouble = reply.get("trouble") if self._person.is_staff else None
        return Failed(trouble or reply.get("error") or reworded(NOT_YOUR_FAULT))

    def cancel(self, problem: Problem, name: str) -> None:
        if (job := self._job(problem, name)) is None:
            raise Http404
        if not (job.submission and job.submission.graded):  # the front page withdraws those
            queue.cancel([job])
            self._site.dispatcher.wake()

    def _own(self, problem: Problem) -> dict[str, Any]:
        return {**self._owner(), "problem": problem.slug}

    def _owner(self) -> dict[str, Any]:
        return {"person": self._person, "assignment": self._posting.name}

    def _judged(self, problem: Problem) -> QuerySet[Job]:
        jobs = Job.objects.filter(**self._own(problem), counts=True, state=Job.State.DONE)
        return jobs.select_related("submission")

    def _attempt(self, problem: Problem, number: int) -> Job:
        if (job := self._judged(problem).filter(submission__pk=number).first()) is None:
            raise Http404
        return job

    def _job(self, problem: Problem, name: str) -> Job | None:
        if not (name.isascii() and name.isdecimal() and len(name) < 19):
            return None
        return Job.objects.filter(**self._own(problem), rejudge=None, pk=int(name)).first()

    def _as_judged(self, job: Job) -> Judged:
        sent = job.submission
        assert sent is not None
        return Judged(sent.pk, shown_to(self._person, job), sent.graded, sent.source)


def _source(suffix: str, text: str) -> Source:
    name = f"solution{suffix}"
    return source_from({name: text.encode("utf-8-sig")}, name)  # the mark settles the encoding
