"""Where a learner stands in a catalogue, and what to do next."""

from collections.abc import Iterable
from dataclasses import dataclass

from judge.errors import UsageError
from judge.files.document import suggestion
from judge.learning.history import Attempt
from judge.problem.catalogue import Catalogue, Track


@dataclass(frozen=True)
class Standing:
    attempts: int = 0
    solved: bool = False
    tier: str | None = None  # of the quickest accepted attempt
    ratio: float | None = None


def standings(attempts: Iterable[Attempt]) -> dict[str, Standing]:
    """A problem is solved once `judge submit` has accepted it."""
    found: dict[str, Standing] = {}
    for attempt in attempts:
        before = found.get(attempt.problem, Standing())
        solved = attempt.verdict == "accepted" and attempt.command == "submit"
        better = solved and attempt.ratio is not None and attempt.ratio < (before.ratio or 1e300)
        best = attempt if better else before
        found[attempt.problem] = Standing(
            before.attempts + 1, before.solved or solved, best.tier, best.ratio
        )
    return found


def tracks(catalogue: Catalogue, name: str | None = None) -> list[Track]:
    """The catalogue's tracks, then whatever none of them lists; or only the one named."""
    listed = {slug for track in catalogue.tracks for slug in track.slugs}
    rest = tuple(slug for slug in catalogue.entries if slug not in listed)
    found = [*catalogue.tracks, *([Track("other", "Other problems", rest)] if rest else [])]
    names = [track.name for track in found]
    if name is not None and name not in names:
        raise UsageError(f"There is no track {name}; {suggestion(name, names)}")
    return [track for track in found if name in (None, track.name)]


def next_problem(
    catalogue: Catalogue, standing: dict[str, Standing], track: str | None = None
) -> str | None:
    """The first unsolved problem in order, or the first of its unsolved prerequisites."""

    def first_open(slugs: Iterable[str], passed: frozenset[str]) -> str | None:
        for slug in slugs:
            if slug not in passed and not standing.get(slug, Standing()).solved:
                return first_open(catalogue.entries[slug].requires, passed | {slug}) or slug
        return None

    return first_open((slug for t in tracks(catalogue, track) for slug in t.slugs), frozenset())
