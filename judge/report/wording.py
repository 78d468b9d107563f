"""The phrases that every rendering of a result shares."""

import math
import re
from collections.abc import Sequence

from judge.result import Counterexample, Finding, Mismatch, Number, Result, Speed
from judge.result.wording import ratio_words

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CHECKS = {
    "values": "values",
    "guard_zones": "guard zones",
    "bounds": "bounds",
    "uninitialized": "unwritten values",
    "races": "races",
    "barriers": "barriers",
}


def printable(text: str) -> str:
    """Escape the control characters in a submission's text, so that a terminal only shows it."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def verdict_words(result: Result) -> str:
    return result.verdict.replace("_", " ")


def number(value: Number, digits: int = 7) -> str:
    return str(value) if isinstance(value, int) else f"{value:.{digits}g}"


def listing(values: Sequence[Number], most: int = 8) -> str:
    if len(values) <= most:
        return f"[{', '.join(number(value, 6) for value in values)}]"
    return f"{listing(values[: most - 3])[:-1]}, ..., {listing(values[-2:])[1:]}"


def nested_listing(values: Sequence[Number], shape: Sequence[int]) -> str:
    """A matrix that is small enough to show completely is listed by rows."""
    if len(shape) != 2 or len(values) > 8:
        return listing(values)
    rows = (listing(values[at : at + shape[1]]) for at in range(0, len(values), shape[1]))
    return f"[{', '.join(rows)}]"


def place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file or ""


def finding_line(finding: Finding) -> str:
    where = place(finding.file, finding.line)
    return printable(f"{where}: {finding.message}" if where else finding.message)


def arguments(example: Counterexample) -> str:
    given = {**example.sizes, **example.scalars}
    return ", ".join(f"{name} = {number(value)}" for name, value in given.items())


def mismatch_line(mismatch: Mismatch) -> str:
    element = mismatch.output + "".join(f"[{at}]" for at in mismatch.index)
    got = f"got {number(mismatch.got)}" if mismatch.written else "never written"
    off = f"   ({mismatch.error:,.3g} times the tolerance)" if mismatch.error < 999.5 else ""
    return f"{element}   expected {number(mismatch.expected)}   {got}{off}"


def checks_line(result: Result) -> str:
    checked = ", ".join(_CHECKS.get(check, check) for check in result.checks)
    error = result.worst_error
    close = f" The largest error was {error:.2g} times the tolerance." if error else ""
    return f"{result.cases} cases passed, checked for {checked}.{close}"


def speed_line(speed: Speed) -> str:
    if speed.modelled:
        return f"Modelled cost: {ratio_words(speed.ratio)} times the baseline's."
    return (
        f"Time: {duration(speed.microseconds)}, which is {ratio_words(speed.ratio)} times the "
        f"baseline's {duration(speed.baseline_microseconds)}."
    )


def tier_line(speed: Speed) -> str:
    names = list(speed.thresholds)
    following = names[names.index(speed.tier) + 1 :] if speed.tier else names
    if not speed.tier:
        return f"Tiers: {', '.join(f'{n} {r:g}' for n, r in speed.thresholds.items())}."
    if not following:
        return f"Tier: {speed.tier}{', the highest' if len(names) > 1 else ''}."
    needed = speed.thresholds[following[0]]
    if speed.ratio <= needed:  # the ratio is not what is missing, and a finding says what is
        return f"Tier: {speed.tier}."
    return f"Tier: {speed.tier}. The next, {following[0]}, needs a ratio of {needed:g}."


def duration(microseconds: float) -> str:
    rounded = float(f"{microseconds:.3g}")  # round first, because 999.7 us becomes 1 ms
    power = min(2, int(math.log10(max(rounded, 1)) // 3))
    return f"{rounded / 1000**power:g} {('us', 'ms', 's')[power]}"
