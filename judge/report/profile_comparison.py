"""What changed between two profiles of one problem."""

from collections.abc import Callable, Iterator

from judge.profiling.profile import Profile
from judge.report.wording import duration, place

HEADINGS = ("", "Before", "After", "Change")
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
    return [
        f"{title}: {cause.message} ({place(cause.file, cause.line) or each.file})."
        for title, each, other in (("Gone", before, after), ("New", after, before))
        for cause in reversed({cause.kind: cause for cause in reversed(each.causes)}.values())
        if cause.kind not in {theirs.kind for theirs in other.causes}
    ]


def _figures(profile: Profile) -> Iterator[tuple[str, tuple[float, Callable[[float], str]]]]:
    whole = "{:,.0f}".format
    if rates := profile.throughput:
        yield "Time", (rates.microseconds, duration)
        for level, (rate, _) in rates.levels.items():
            yield f"Traffic at {level}", (rate * rates.microseconds / 1e3, "{:,.0f} MB".format)
    sizes = ", ".join(f"{value:,}" for value in profile.sizes.values())
    instructions = sum(line.instructions for line in profile.lines)
    yield f"Instructions at {sizes}", (instructions, whole)
    yield "Registers", (max((kernel.registers for kernel in profile.kernels), default=0), whole)
    spills = max((kernel.spill_bytes for kernel in profile.kernels), default=0)
    yield "Spills", (spills, "{:,.0f} B".format)


def _change(old: float, new: float) -> str:
    if not (old and new):
        return "new" if new else "gone"
    if abs(new / old - 1) < _NOTICEABLE:
        return "the same"
    return f"divided by {old / new:,.2f}" if new < old else f"multiplied by {new / old:,.2f}"
