"""What changed between two profiles of one problem."""

from collections.abc import Callable, Iterator

from judge.i18n import N_, _
from judge.profiling.profile import Profile
from judge.report.wording import duration, place
from judge.translation.findings import translated_cause

HEADINGS = ("", N_("Before"), N_("After"), N_("Change"))
_NOTICEABLE = 0.02  # a smaller change is shown as none


def rows(before: Profile, after: Profile) -> list[list[str]]:
    old, new = (dict(_figures(each)) for each in (before, after))
    return [
        [label, show(old[label][0]), show(value), _change(old[label][0], value)]
        for label, (value, show) in new.items()
        if label in old and (value or old[label][0])
    ]


def cause_lines(before: Profile, after: Profile) -> list[str]:
    """The kinds of cause that only one of the two has, each at its largest."""
    gone, new = N_("Gone: {cause} ({place})."), N_("New: {cause} ({place}).")
    return [
        _(
            line,
            cause=translated_cause(cause).message,
            place=place(cause.file, cause.line) or each.file,
        )
        for line, each, other in ((gone, before, after), (new, after, before))
        for cause in reversed({cause.kind: cause for cause in reversed(each.causes)}.values())
        if cause.kind not in {theirs.kind for theirs in other.causes}
    ]


def _figures(profile: Profile) -> Iterator[tuple[str, tuple[float, Callable[[float], str]]]]:
    whole = "{:,.0f}".format
    if rates := profile.throughput:
        yield _("Time"), (rates.microseconds, duration)
        for level, (rate, _ceiling) in rates.levels.items():
            yield (
                _("Traffic at {level}", level=level),
                (rate * rates.microseconds / 1e3, "{:,.0f} MB".format),
            )
    sizes = ", ".join(f"{name} = {value:,}" for name, value in profile.sizes.items())
    instructions = sum(line.instructions for line in profile.lines)
    yield _("Instructions at {sizes}", sizes=sizes), (instructions, whole)
    yield _("Registers"), (max((kernel.registers for kernel in profile.kernels), default=0), whole)
    spills = max((kernel.spill_bytes for kernel in profile.kernels), default=0)
    yield _("Spills"), (spills, "{:,.0f} B".format)


def _change(old: float, new: float) -> str:
    if not (old and new):
        return _("new") if new else _("gone")
    if abs(new / old - 1) < _NOTICEABLE:
        return _("the same")
    return (
        _("divided by {factor:,.2f}", factor=old / new)
        if new < old
        else _("multiplied by {factor:,.2f}", factor=new / old)
    )
