"""A learner's attempts as a table."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from typing import Any

from judge.result.wording import ratio_words


def attempt_lines(attempts: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Oldest first. A ratio is compared only with earlier ones from the same device."""
    best: dict[tuple[str, str], float] = {}
    for attempt in attempts:
        when = datetime.fromisoformat(attempt["time"]).astimezone().strftime("%Y-%m-%d %H:%M")
        verdict = attempt["verdict"].replace("_", " ")
        if verdict == "accepted" and attempt["command"] == "test":
            verdict = "right, not timed"
        line = f"{attempt['id']:>4}  {when}  {attempt['problem']:<24}{verdict:<17}"
        if ratio := attempt["ratio"]:
            key = attempt["problem"], attempt["device"]
            modelled = "modelled " if attempt["device"].startswith("the simulator") else ""
            line += f"{modelled}ratio {ratio_words(ratio)}"
            line += f", tier {attempt['tier']}" if attempt["tier"] else ""
            if key in best and best[key] / ratio >= 1.05:
                line += f", {best[key] / ratio:,.1f} times as fast as your best before"
            best[key] = min(ratio, best.get(key, ratio))
        yield line.rstrip()
