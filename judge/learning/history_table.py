"""A learner's attempts as a table."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from judge.learning.history import Attempt
from judge.result import Verdict
from judge.result.wording import ratio_words


def attempt_lines(attempts: Iterable[Attempt]) -> Iterator[str]:
    """One line per attempt. A ratio is compared only with earlier ones obtained in the same way."""
    best: dict[tuple[str, str, bool], float] = {}
    for attempt in attempts:
        when = datetime.fromisoformat(attempt.time).astimezone().strftime("%Y-%m-%d %H:%M")
        verdict = attempt.verdict.replace("_", " ")
        if attempt.verdict == Verdict.ACCEPTED and not attempt.solves:
            verdict = "right, not timed"
        line = f"{attempt.id:>4}  {when}  {attempt.problem:<24}{verdict:<17}"
        if ratio := attempt.ratio:
            key = attempt.problem, attempt.device, attempt.modelled
            line += f"{'modelled ' if attempt.modelled else ''}ratio {ratio_words(ratio)}"
            line += f", tier {attempt.tier}" if attempt.tier else ""
            if key in best and best[key] / ratio >= 1.05:
                line += f", {best[key] / ratio:,.1f} times as fast as your previous best"
            best[key] = min(ratio, best.get(key, ratio))
        yield line.rstrip()
