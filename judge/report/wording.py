"""The phrases that every rendering of a result shares."""

import math
import re
from collections.abc import Sequence

from judge.i18n import N_, _, sentences
from judge.report.names import device_name, name_of
from judge.result import Counterexample, Finding, Mismatch, Number, Result, Speed
from judge.result.wording import listed, ratio_words

_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_CHECKS = {
    "values": N_("values"),
    "guard_zones": N_("guard zones"),
    "bounds": N_("bounds"),
    "uninitialized": N_("unwritten values"),
    "races": N_("races"),
    "barriers": N_("barriers"),
}


def printable(text: str) -> str:
    """Escape the control characters in a submission's text, so that a terminal only shows it."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def verdict_words(result: Result) -> str:
    return name_of(result.verdict)


def file_on(file: str, device: str) -> str:
    return _("{file} on {device}", file=file, device=device_name(device))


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
    got = _("got {value}", value=number(mismatch.got)) if mismatch.written else _("never written")
    off = [_("({error:,.3g} times the tolerance)", error=mismatch.error)] * (mismatch.error < 999.5)
    return "   ".join([element, _("expected {value}", value=number(mismatch.expected)), got, *off])


def checks_line(result: Result) -> str:
    checked = listed(_(_CHECKS.get(check, check)) for check in result.checks)
    error = result.worst_error
    close = (
        _("The largest error was {error:.2g} times the tolerance.", error=error) if error else ""
    )
    return sentences(
        _("{cases} cases passed, checked for {checked}.", cases=result.cases, checked=checked),
        close,
    )


def speed_line(speed: Speed) -> str:
    if speed.modelled:
        return _("Modelled cost: {ratio} times the baseline's.", ratio=ratio_words(speed.ratio))
    return _(
        "Time: {time}, which is {ratio} times the baseline's {baseline}.",
        time=duration(speed.microseconds),
        ratio=ratio_words(speed.ratio),
        baseline=duration(speed.baseline_microseconds),
    )


def tier_line(speed: Speed) -> str:
    names = list(speed.thresholds)
    following = names[names.index(speed.tier) + 1 :] if speed.tier else names
    if not speed.tier:
        tiers = listed(f"{name} {ratio:g}" for name, ratio in speed.thresholds.items())
        return _("Tiers: {tiers}.", tiers=tiers)
    if not following:
        return (
            _("Tier: {tier}, the highest.", tier=speed.tier)
            if names[1:]
            else _("Tier: {tier}.", tier=speed.tier)
        )
    needed = speed.thresholds[following[0]]
    if speed.ratio <= needed:  # the ratio is not what is missing, and a finding says what is
        return _("Tier: {tier}.", tier=speed.tier)
    return _(
        "Tier: {tier}. The next, {following}, needs a ratio of {needed:g}.",
        tier=speed.tier,
        following=following[0],
        needed=needed,
    )


def duration(microseconds: float) -> str:
    rounded = float(f"{microseconds:.3g}")  # round first, because 999.7 us becomes 1 ms
    power = min(2, int(math.log10(max(rounded, 1)) // 3))
    return f"{rounded / 1000**power:g} {('us', 'ms', 's')[power]}"
