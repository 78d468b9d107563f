"""A learner's progress through a catalogue, and which problem to do next."""

from collections.abc import Iterable
from dataclasses import dataclass

from judge.errors import UsageError
from judge.files.document import suggestion
from judge.i18n import N_, _
from judge.learning.history import Attempt
from judge.problem.catalogue import Catalogue, Track
from judge.translation.problem_texts import track_texts


@dataclass(frozen=True)
class Progress:
    attempts: int = 0
    solved: bool = False
    tier: str | None = None  # of the fastest accepted attempt
    ratio: float | None = None


def progress_by_problem(attempts: Iterable[Attempt]) -> dict[str, Progress]:
    """Only problems with at least one attempt are included."""
    found: dict[str, Progress] = {}
    for attempt in attempts:
        before = found.get(attempt.problem, Progress())
        solved = attempt.solves
        better = solved and attempt.ratio is not None and attempt.ratio < (before.ratio or 1e300)
        best = attempt if better else before
        found[attempt.problem] = Progress(
            before.attempts + 1, before.solved or solved, best.tier, best.ratio
        )
    return found


def tracks(catalogue: Catalogue, name: str | None = None) -> list[Track]:
    """Every track, then one for the problems that are in no track. `name` selects just one."""
    listed = {slug for track in catalogue.tracks for slug in track.slugs}
    rest = tuple(slug for slug in catalogue.entries if slug not in listed)
    found = [*catalogue.tracks, *([Track("other", N_("Other problems"), rest)] if rest else [])]
    names = [track.name for track in found]
    if name is not None and name not in names:
        raise UsageError(
            _(
                "There is no track {name}; {suggestion}",
                name=name,
                suggestion=suggestion(name, names),
            )
        )
    return [track for track in found if name in (None, track.name)]


def track_title(catalogue: Catalogue, track: Track) -> str:
    return track_texts(catalogue).text(track.title) if track in catalogue.tracks else _(track.title)


def next_problem(
    catalogue: Catalogue, progress: dict[str, Progress], track: str | None = None
) -> str | None:
    """The first unsolved problem in order, or the first of its unsolved prerequisites."""

    def first_unsolved(slugs: Iterable[str], visited: frozenset[str]) -> str | None:
        for slug in slugs:
            if slug not in visited and not progress.get(slug, Progress()).solved:
                return first_unsolved(catalogue.entries[slug].requires, visited | {slug}) or slug
        return None

    in_order = (slug for each in tracks(catalogue, track) for slug in each.slugs)
    return first_unsolved(in_order, frozenset())
