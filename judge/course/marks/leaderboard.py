"""The fastest right answers, for each problem and device."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from judge.classroom.intake.roster import team_key
from judge.course.files import STUDENT, Posting
from judge.course.marks.scoring import graded_jobs
from judge.course.marks.teams import teams
from judge.course.models import Job
from judge.result import Verdict


@dataclass(frozen=True)
class Board:
    slug: str
    device: str
    entries: list[Job]  # the fastest first; one for each student or team

    @property
    def places(self) -> Iterator[tuple[int, Job]]:
        """Equal ratios share a place."""
        first: dict[float | None, int] = {}
        for place, job in enumerate(self.entries, 1):
            yield first.setdefault(job.ratio, place), job


def boards(posting: Posting) -> list[Board]:
    slugs = [task.slug for task in posting.assignment.tasks if task.leaderboard]
    jobs = graded_jobs(posting).filter(
        problem__in=slugs,
        verdict=Verdict.ACCEPTED,
        ratio__isnull=False,
        submission__voided=False,
        person__role=STUDENT,
        person__is_active=True,
    )
    columns = (
        "problem",
        "device",
        "ratio",
        "tier",
        "submission",
        "person__username",
        "person__nickname",
    )
    team_of = teams(posting)
    best: dict[tuple[str, str], dict[object, Job]] = defaultdict(dict)
    for job in jobs.select_related("person").only(*columns).order_by("ratio", "submission"):
        owner = team_key(team_of.get(job.person.username, "")) or job.person_id
        best[job.problem, job.device].setdefault(owner, job)
    places = sorted(best, key=lambda place: (slugs.index(place[0]), place[1]))
    return [Board(*place, list(best[place].values())) for place in places]
