"""A course while it is served: its files as they now are, and whatever runs its jobs."""

import hashlib
import logging
import threading
from collections.abc import Callable
from pathlib import Path

from judge.course.config import ServerConfig, require_extra
from judge.course.database import writing
from judge.course.files import Course, course_files
from judge.course.judging.dispatch import Dispatcher, keep_doing
from judge.course.judging.local_pool import LocalPool
from judge.course.judging.outcomes import forget_old_errands
from judge.course.judging.queue import follow_device
from judge.course.judging.tickets import judge_version
from judge.course.judging.worker import Worker
from judge.course.marks.marking import Cause, update_all
from judge.course.marks.similarity import Comparisons
from judge.course.marks.teams import remember_teams
from judge.course.models import Setting, Submission
from judge.course.people import follow_roster
from judge.errors import JudgeError, UsageError
from judge.i18n import recorded

_LOOK_SECONDS = 2
_LOOKS_BETWEEN_CLEAN_UPS = 300
_FILES, _JUDGE, _MOST_NAMED = "files", recorded("the judge's version"), 5

log = logging.getLogger(__name__)

MakeDispatcher = Callable[[Callable[[], Course]], Dispatcher]


def catch_up(course: Course) -> None:
    """Bring accounts and grades into line with the files."""
    now = {_name(course, file): _checksum(file) for file in course_files(course.folder)}
    now[_JUDGE] = judge_version()
    before: dict[str, str] = getattr(Setting.objects.filter(name=_FILES).first(), "value", {})
    follow_roster(course)
    for posting in course.postings.values():
        remember_teams(posting)
        follow_device(posting)
    changed = sorted(name for name in {*now, *before} if now.get(name) != before.get(name))
    more = f" and {len(changed) - _MOST_NAMED} more" * (len(changed) > _MOST_NAMED)
    why = (
        f"Changed: {', '.join(changed[:_MOST_NAMED])}{more}."
        if changed
        else recorded("The server started.")
    )
    update_all(course, Cause(recorded("the course's files"), why))
    with writing():
        Setting.objects.update_or_create(name=_FILES, defaults={"value": now})


def _name(course: Course, file: Path) -> str:
    return str(file.relative_to(course.folder)).encode(errors="replace").decode()


def _checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()[:16]


class Site:
    def __init__(self, config: ServerConfig, dispatcher: MakeDispatcher | None = None) -> None:
        """Raises UsageError if a file has a mistake."""
        self.config, self.comparisons = config, Comparisons()
        self._stamps = self._seen = self._read_stamps()
        self.course = Course.load(config.folder)
        self.mistake = ""  # in files that were changed later. The course stays as it was before
        self.dispatcher = (dispatcher or self._dispatcher)(lambda: self.course)
        self._stop, self._looks = threading.Event(), 0

    def start(self) -> None:
        catch_up(self.course)
        self.dispatcher.start()
        keep_doing(self._look, self._stop)

    def close(self) -> None:
        self._stop.set()
        self.dispatcher.close()

    def notices(self) -> list[str]:
        """For staff."""
        postings = self.course.postings
        work = Submission.objects.exclude(assignment__in=postings).filter(graded=True)
        gone = [
            recorded(
                "The submissions to {name} count for nothing now. They are kept, and count "
                "again if its file is called {name}.yaml.",
                name=name,
            )
            for name in work.values_list("assignment", flat=True).distinct().order_by("assignment")
        ]
        routes = [] if self.config.broker else self.dispatcher.workers()[0].routes
        stuck = [
            recorded(
                "{name} is judged on {device}, which this machine lacks. Its jobs will wait.",
                name=name,
                device=each.device,
            )
            for name, each in postings.items()
            if routes and f"{each.device}.native" not in routes
        ]
        return [*self.course.notices, *gone, *stuck]

    def _dispatcher(self, course: Callable[[], Course]) -> Dispatcher:
        if not self.config.broker:
            return LocalPool(course, Worker(self.config.jobs))
        require_extra("celery", "A broker")
        from judge.course.judging.broker_link import BrokerLink

        return BrokerLink(course, self.config.broker)

    def _look(self) -> None:
        """Files are read once they have stopped changing, so that none is read half written."""
        self._stop.wait(_LOOK_SECONDS if self._seen == self._stamps else 0.5)
        self._looks += 1
        if self._looks % _LOOKS_BETWEEN_CLEAN_UPS == 0:
            forget_old_errands()
        earlier, self._seen = self._seen, self._read_stamps()
        if self._seen != earlier or self._seen == self._stamps:
            return
        try:
            course = Course.load(self.config.folder)
        except (UsageError, JudgeError) as error:
            self.mistake = str(error)
            log.warning("%s The course stays as it was.", error)
        else:
            follow_roster(course)
            self.course, self.mistake = course, ""
            catch_up(course)
        self._stamps = self._seen

    def _read_stamps(self) -> dict[Path, tuple[int, int]]:
        facts = {file: file.stat() for file in course_files(self.config.folder)}
        return {file: (each.st_mtime_ns, each.st_size) for file, each in facts.items()}
