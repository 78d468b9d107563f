"""Which of a problem's hints fit a learner's progress."""

from collections.abc import Sequence
from dataclasses import dataclass

from judge.i18n import _
from judge.learning.history import Attempt
from judge.problem.model import Problem, Tier
from judge.result import Verdict
from judge.translation.problem_texts import texts_in


@dataclass(frozen=True)
class HintSet:
    key: str  # under which the count of those shown is stored
    texts: tuple[str, ...]
    tier: str | None = None  # that they lead to; None if they are for getting it right
    at_top: bool = False  # no tier is left, so there are none


def current_hints(problem: Problem, attempts: Sequence[Attempt]) -> HintSet:
    """Those for the next tier once an answer has been right, if that tier has any."""
    tiers = problem.speed.tiers if problem.speed else ()
    if any(attempt.solves or attempt.verdict == Verdict.TOO_SLOW for attempt in attempts):
        goal = next_tier(problem, attempts)
        if goal and goal.hints:
            return HintSet(
                f"{problem.slug}/{goal.name}", _translated(problem, goal.hints), goal.name
            )
        if goal is None and any(tier.hints for tier in tiers):
            return HintSet(f"{problem.slug}/", (), at_top=True)
    return HintSet(problem.slug, _translated(problem, problem.hints))


def _translated(problem: Problem, hints: Sequence[str]) -> tuple[str, ...]:
    return tuple(map(texts_in(problem.folder).text, hints))


def next_tier(problem: Problem, attempts: Sequence[Attempt]) -> Tier | None:
    """The one after the best that was reached. An answer accepted untimed has the pass mark."""
    tiers = problem.speed.tiers if problem.speed else ()
    places = {tier.name: place for place, tier in enumerate(tiers)}
    best = max((places.get(a.tier or "", 0) for a in attempts if a.solves), default=-1)
    return tiers[best + 1] if best + 1 < len(tiers) else None


def hints_title(hints: HintSet) -> str:
    if hints.at_top:
        return _("You have reached the top tier, so no hints are left.")
    if hints.tier:
        return _("Hints for reaching the tier {tier}", tier=hints.tier)
    return _("Hints for getting it right")
