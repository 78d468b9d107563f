"""The class at a glance. It takes grades one at a time, and keeps little of each."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from judge.classroom.assignment import Assignment
from judge.classroom.intake.roster import Student
from judge.classroom.scoring.grades import Grade, Line

BINS = 10


@dataclass(frozen=True, slots=True)
class Standing:
    student: Student
    page: str
    total: float | None
    cells: tuple[tuple[str, float | None], ...]  # for each task, its status and points
    late: str


@dataclass(frozen=True, slots=True)
class Concern:
    student: str
    page: str
    slugs: str
    status: str
    message: str
    held: bool  # whether it keeps the student's total back


@dataclass(frozen=True, slots=True, order=True)
class Pace:
    ratio: float
    student: str
    page: str
    tier: str
    modelled: bool


@dataclass
class CommonFailure:
    example: str
    advice: str | None
    page: str
    count: int = 0


@dataclass
class Summary:
    assignment: Assignment
    standings: list[Standing] = field(default_factory=list)
    concerns: list[Concern] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    # by slug, verdict and the kind of finding
    failures: dict[tuple[str, str, str], CommonFailure] = field(default_factory=dict)
    paces: dict[str, list[Pace]] = field(default_factory=lambda: defaultdict(list))
    time_sources: Counter[str] = field(default_factory=Counter)
    devices: set[str] = field(default_factory=set)
    unconfined: int = 0
    undecided: int = 0
    judged: int = 0  # in this run; the rest came from the ledger
    reused: int = 0

    def add(self, grade: Grade, page: str, late: str) -> None:
        student = grade.student
        cells = tuple((line.status, line.points) for line in grade.lines)
        self.standings.append(Standing(student, page, grade.total, cells, late))
        if any(line.entry.job for line in grade.lines):
            self.time_sources[grade.timing.source] += 1
        if not grade.candidate.on_roster:
            message = "This submission matches no single student on the roster."
            self.concerns.append(Concern(student.id, page, "", "not on roster", message, False))
        alike: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
        for line in grade.lines:
            self._add_result(student, page, line)
            if line.concern:
                status = "late" if line.earned else line.status
                alike[status, line.concern, line.points is None].append(line.entry.task.slug)
        for (status, message, held), slugs in alike.items():
            which = "all problems" if len(slugs) == len(grade.lines) > 1 else ", ".join(slugs)
            self.concerns.append(Concern(student.id, page, which, status, message, held))

    def _add_result(self, student: Student, page: str, line: Line) -> None:
        if (result := line.result) is None:
            return
        if not result.verdict.decided:
            self.undecided += bool(line.concern)
            return
        self.unconfined += result.isolation is not None and not result.isolation.complete
        self.devices.add(result.device.name)
        if speed := result.speed:
            pace = Pace(speed.ratio, student.id, page, speed.tier or "too slow", speed.modelled)
            self.paces[result.problem].append(pace)
        if error := next((f for f in result.findings if f.severity == "error"), None):
            example = CommonFailure(error.message[:300], error.advice, page)
            self.failures.setdefault((result.problem, line.status, error.kind), example).count += 1

    @property
    def totals(self) -> list[float]:
        return [standing.total for standing in self.standings if standing.total is not None]

    @property
    def distribution(self) -> list[int]:
        """How many totals fall in each tenth of the points. The last includes full marks."""
        most = self.assignment.points or 1
        counts = Counter(min(BINS - 1, int(BINS * total / most)) for total in self.totals)
        return [counts[index] for index in range(BINS)]
