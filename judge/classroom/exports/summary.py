"""The figures of a class or a section. It takes one record at a time, and keeps little of each."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from judge.classroom.assignment import Assignment
from judge.classroom.scoring.entries import TimeSource
from judge.classroom.scoring.records import Concern, Record, Standing
from judge.result import Finding, Result, Severity

BINS = 10


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    name: str
    page: str | None  # the feedback page, from the output folder


@dataclass(frozen=True, slots=True)
class StudentRow:
    person: Person
    team: str
    standing: Standing
    total: float | None
    cells: tuple[tuple[str, float | None] | None, ...]  # for each task, its status and points
    late: str
    late_days: int | None
    late_days_left: int | None


@dataclass(frozen=True, slots=True)
class Ranked:
    ratio: float
    person: Person
    tier: str
    modelled: bool


@dataclass
class CommonFailure:
    finding: Finding
    person: Person
    count: int = 0

    @property
    def example(self) -> str:
        return self.finding.message[:300]

    @property
    def advice(self) -> str | None:
        return self.finding.advice


@dataclass
class Summary:
    assignment: Assignment
    section: str = ""  # empty for the whole class
    rows: list[StudentRow] = field(default_factory=list)
    concerns: list[tuple[Person, Concern]] = field(default_factory=list)
    # By slug, verdict and the kind of finding.
    failures: dict[tuple[str, str, str], CommonFailure] = field(default_factory=dict)
    rankings: dict[str, list[Ranked]] = field(default_factory=lambda: defaultdict(list))
    # By slug and by what was not checked.
    unchecked: dict[tuple[str, str], list[Person]] = field(default_factory=dict)
    time_sources: Counter[TimeSource] = field(default_factory=Counter)
    devices: set[str] = field(default_factory=set)
    without_sandbox: int = 0

    def add(self, person: Person, record: Record, concerns: list[Concern]) -> None:
        problems = [record.problems.get(task.slug) for task in self.assignment.tasks]
        problems = [None if record.excused else problem for problem in problems]
        cells = tuple((p.status, p.points) if p and not p.excused else None for p in problems)
        late = (record.late, record.late_days, record.late_days_left)
        self.rows.append(
            StudentRow(person, record.team, record.standing, record.total, cells, *late)
        )
        self.concerns += [(person, concern) for concern in concerns]
        results = [Result.from_dict(p.result) for p in problems if p and p.result]
        if results and record.time_source:
            self.time_sources[TimeSource(record.time_source)] += 1
        for result in results:
            if result.verdict.decided:
                self._add_result(person, result)

    def _add_result(self, person: Person, result: Result) -> None:
        self.without_sandbox += result.isolation is not None and not result.isolation.complete
        self.devices.add(result.device.name)
        if result.unchecked:
            self.unchecked.setdefault((result.problem, " ".join(result.unchecked)), []).append(
                person
            )
        if speed := result.speed:
            ranked = Ranked(speed.ratio, person, speed.tier or "too slow", speed.modelled)
            self.rankings[result.problem].append(ranked)
        if error := next((f for f in result.findings if f.severity == Severity.ERROR), None):
            example = CommonFailure(error, person)
            key = (result.problem, result.verdict, error.kind)
            self.failures.setdefault(key, example).count += 1

    def count(self, standing: Standing) -> int:
        return sum(row.standing is standing for row in self.rows)

    @property
    def totals(self) -> list[float]:
        """An excused student has none."""
        return [row.total for row in self.rows if row.total is not None]

    @property
    def distribution(self) -> list[int]:
        """How many totals are in each tenth of the points. The last includes full marks."""
        most = self.assignment.total_points or 1
        counts = Counter(max(0, min(BINS - 1, int(BINS * total / most))) for total in self.totals)
        return [counts[index] for index in range(BINS)]


@dataclass(frozen=True, slots=True)
class Change:
    student: str
    name: str
    table: str  # grades.csv or gradebook.csv
    before: str
    after: str
    held: bool = False  # if so, the table still has `before`


@dataclass
class Run:
    """What one run of `judge grade` did."""

    summary: Summary
    notices: list[str] = field(default_factory=list)
    changes: list[Change] = field(default_factory=list)
    judged: int = 0
    reused: int = 0  # results that were in the store
    undecided: int = 0
