"""A learner's attempts as a table."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from judge.i18n import _
from judge.learning.history import Attempt
from judge.report.names import name_of
from judge.report.wide_text import left
from judge.result import Verdict
from judge.result.wording import ratio_words


def attempt_lines(attempts: Iterable[Attempt]) -> Iterator[str]:
    """One line per attempt. A ratio is compared only with earlier ones obtained in the same way."""
    best: dict[tuple[str, str, bool], float] = {}
    for attempt in attempts:
        when = datetime.fromisoformat(attempt.time).astimezone().strftime("%Y-%m-%d %H:%M")
        verdict = name_of(attempt.verdict)
        if attempt.verdict == Verdict.ACCEPTED and not attempt.solves:
            verdict = _("right, not timed")
        line = f"{attempt.id:>4}  {when}  {attempt.problem:<24}{left(verdict, 17)}"
        if ratio := attempt.ratio:
            key = attempt.problem, attempt.device, attempt.modelled
            shown = ratio_words(ratio)
            line += (
                _("modelled ratio {ratio}", ratio=shown)
                if attempt.modelled
                else _("ratio {ratio}", ratio=shown)
            )
            line += _(", tier {tier}", tier=attempt.tier) if attempt.tier else ""
            if key in best and best[key] / ratio >= 1.05:
                line += _(
                    ", {gain:,.1f} times as fast as your previous best", gain=best[key] / ratio
                )
            best[key] = min(ratio, best.get(key, ratio))
        yield line.rstrip()
