"""Finding problems, their solutions and their entries in problems.yaml."""

import graphlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError, UsageError
from judge.files.document import Field
from judge.i18n import _
from judge.problem.guessing import guess_problem
from judge.problem.loading import load_problem
from judge.problem.model import Problem

FORMAT = 1
DEFAULT_POINTS = 10
STATE_FOLDER = ".judge"  # a catalogue that has one is a learner's workspace
COST_RECORD = "baseline_cost.json"  # a handout holds it in place of a private baseline
DIFFICULTIES = ("easy", "medium", "hard")
# Named one by one, because an instructor's drafts and answers may lie beside them.
PROBLEM_FILES = (
    *("problem.yaml", "calibration.yaml", "reference.py", "harness.py", "spec.md"),
    *("starter.cu", "starter.mu", "starter.py", "starters.sha256"),
)

_PACKAGE = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Entry:
    slug: str
    difficulty: str
    points: int
    tags: tuple[str, ...]
    requires: tuple[str, ...]


@dataclass(frozen=True)
class Track:
    name: str
    title: str
    slugs: tuple[str, ...]


@dataclass(frozen=True)
class Catalogue:
    """A folder that holds problems.yaml, problems/ and, for those who have them, solutions/."""

    root: Path
    entries: dict[str, Entry]
    tracks: tuple[Track, ...]

    @classmethod
    def load(cls, root: Path) -> "Catalogue":
        top = Field.read(root / "problems.yaml").versioned(FORMAT, ["problems"], ["tracks"])
        listed = top["problems"].entries()
        entries = {slug: _entry(slug, field, list(listed)) for slug, field in listed.items()}
        _check_order(entries, listed)
        tracks = []
        for name, field in (top["tracks"].entries() if "tracks" in top else {}).items():
            keys = field.record(["title", "problems"])
            slugs = tuple(item.choice(entries) for item in keys["problems"].items())
            tracks.append(Track(name, keys["title"].text(), slugs))
        return cls(root, entries, tuple(tracks))

    def folder(self, slug: str) -> Path:
        return self.root / "problems" / slug

    @property
    def tags(self) -> dict[str, tuple[str, ...]]:
        return {slug: entry.tags for slug, entry in self.entries.items()}


def _entry(slug: str, field: Field, slugs: list[str]) -> Entry:
    if not re.fullmatch(r"\w[\w.-]*", slug):
        field.fail("a problem is listed by the name of its folder under problems/")
    keys = {} if field.is_blank else field.record([], ["difficulty", "points", "tags", "requires"])
    points = keys["points"].integer() if "points" in keys else DEFAULT_POINTS
    if points < 0:
        keys["points"].fail("points cannot be negative")
    return Entry(
        slug,
        keys["difficulty"].choice(DIFFICULTIES) if "difficulty" in keys else "easy",
        points,
        tuple(tag.text() for tag in keys["tags"].items()) if "tags" in keys else (),
        tuple(item.choice(slugs) for item in keys["requires"].items())
        if "requires" in keys
        else (),
    )


def _check_order(entries: dict[str, Entry], fields: dict[str, Field]) -> None:
    try:
        graphlib.TopologicalSorter({slug: e.requires for slug, e in entries.items()}).prepare()
    except graphlib.CycleError as error:
        circle = error.args[1][::-1]
        fields[circle[0]].fail(f"{' requires '.join(circle)}; remove one of these")


def built_in_root() -> Path:
    """The catalogue inside the installed package, or the checkout that holds the package."""
    packaged = _PACKAGE / "catalogue"
    return packaged if packaged.is_dir() else _PACKAGE.parent


def catalogues() -> list[Catalogue]:
    """In order: a workspace or else JUDGE_CATALOGUE, the one around here, the built-in one."""
    roots = [named] if (named := named_root()) else []
    if around := surrounding_root():
        roots.insert(0 if (around / STATE_FOLDER).is_dir() else len(roots), around)
    return [Catalogue.load(root) for root in dict.fromkeys([*roots, built_in_root()])]


def named_root() -> Path | None:
    """JUDGE_CATALOGUE's. Were a slip in it passed over, a built-in namesake would be judged."""
    if not (name := os.environ.get("JUDGE_CATALOGUE")):
        return None
    if not any(os.path.exists(Path(name, part)) for part in ("problems.yaml", "problems")):
        raise UsageError(
            _(
                "JUDGE_CATALOGUE names {name}, which is not a catalogue's folder; correct or "
                "unset it.",
                name=name,
            )
        )
    return Path(name).resolve()


def surrounding_root() -> Path | None:
    """The catalogue that the current folder lies in."""
    here = Path.cwd()
    return next((root for root in (here, *here.parents) if _is_catalogue(root)), None)


def _is_catalogue(root: Path) -> bool:
    return os.path.isfile(root / "problems.yaml") and os.path.isdir(root / "problems")


def find_problem(name: str | os.PathLike[str]) -> Problem:
    """The problem in the folder `name`, or the one that a catalogue lists under that slug."""
    path = Path(name)
    if os.path.isfile(path / "problem.yaml"):
        return load_problem(path)
    # Inside a handout's problem, a name means the handout's copy, which has the assignment's rules.
    in_handout = os.path.isfile("problem.yaml") and surrounding_root() is None
    if in_handout and path.parent == Path() and os.path.isfile(".." / path / "problem.yaml"):
        return load_problem(Path.cwd().parent / path)
    known = catalogues()
    if path.parent in (Path(), Path("problems")):
        for catalogue in known:
            if os.path.isfile(catalogue.folder(path.name) / "problem.yaml"):
                return load_problem(catalogue.folder(path.name))
    if os.path.isfile(path):
        raise UsageError(_("{name} is a file; name the problem first, then the file.", name=name))
    if os.path.isdir(path):
        raise UsageError(
            _("The folder {name} is not a problem: it has no problem.yaml.", name=name)
        )
    tags = {slug: tags for catalogue in known for slug, tags in catalogue.tags.items()}
    raise UsageError(
        _(
            "There is no problem {name}; {suggestion}",
            name=name,
            suggestion=guess_problem(path.name, tags),
        )
    )


def find_problems(names: Sequence[str]) -> list[Problem]:
    """Those named, where a catalogue's folder stands for all of its own; by default the nearest."""
    found = []
    for name in names or [str(catalogues()[0].root)]:
        if _is_catalogue(Path(name)):
            catalogue = Catalogue.load(Path(name))
            # One that is not listed yet is still verified.
            present = sorted(
                file.parent.name for file in Path(name).glob("problems/*/problem.yaml")
            )
            slugs = dict.fromkeys([*catalogue.entries, *present])
            found += [load_problem(catalogue.folder(slug)) for slug in slugs]
        else:
            found.append(find_problem(name))
    return found


def points(problem: Problem) -> int:
    root = problem.folder.resolve().parent.parent
    entry = Catalogue.load(root).entries.get(problem.slug) if _is_catalogue(root) else None
    return entry.points if entry else DEFAULT_POINTS


def solutions_folder(problem: Problem) -> Path:
    """`solutions/` inside a problem that stands alone, else the catalogue's `solutions/<slug>`."""
    folder = problem.folder.resolve()
    if (folder / "solutions").is_dir():
        return folder / "solutions"
    return folder.parent.parent / "solutions" / problem.slug


def baseline(problem: Problem) -> Path:
    """The solution that times are compared with. A copied problem uses the built-in one's."""
    own = solutions_folder(problem) / "accepted" / "baseline.cu"
    if found := own if own.is_file() else _shipped_baseline(problem):
        return found
    raise JudgeError(f"{problem.slug} has speed tiers, but its baseline {own} is missing.")


def has_only_cost_record(problem: Problem) -> bool:
    """Whether this is a handout's copy, with the baseline's modelled cost but not the baseline."""
    own = solutions_folder(problem) / "accepted" / "baseline.cu"
    return (problem.folder / COST_RECORD).exists() and not own.is_file()


def has_private_baseline(problem: Problem) -> bool:
    """Whether the problem is timed against a baseline that an installed judge does not have."""
    own, shipped = solutions_folder(problem) / "accepted/baseline.cu", _shipped_baseline(problem)
    return bool(problem.speed) and own.is_file() and not (shipped and own.samefile(shipped))


def is_without_answers(problem: Problem) -> bool:
    """Whether this is an instructor's problem as learners get it, with nothing to time against."""
    return not solutions_folder(problem).exists() and _shipped_baseline(problem) is None


def _shipped_baseline(problem: Problem) -> Path | None:
    original = built_in_root() / "problems" / problem.slug
    shipped = built_in_root() / "solutions" / problem.slug / "accepted" / "baseline.cu"
    same = shipped.is_file() and load_problem(original).signature == problem.signature
    return shipped if same else None
