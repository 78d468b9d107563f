"""The phrases that both renderings of a profile share."""

from collections.abc import Mapping, Sequence

from judge.i18n import N_, _, sentences
from judge.profiling.profile import KernelProfile, LineProfile, Profile, Span
from judge.profiling.throughput import Throughput
from judge.report.names import name_of
from judge.report.wording import duration
from judge.result.wording import joined

_NEAR_THE_LIMIT = 0.75
_BUSY = 0.5  # of a ceiling

KERNEL_HEADINGS = (
    N_("Kernel"),
    N_("Launch"),
    N_("Time"),
    N_("Registers"),
    N_("Spills"),
    N_("Shared"),
    N_("Occupancy"),
    N_("Limited by"),
)
RATE_HEADINGS = ("", N_("Reached"), N_("Ceiling"), N_("Share"))
SPAN_KINDS = {
    "kernel": N_("kernel"),
    "to_device": N_("copy to the device"),
    "to_host": N_("copy to the host"),
    "on_device": N_("copy on the device"),
    "fill": N_("memset"),
}
LINE_HEADINGS = (N_("Time"), N_("Coalescing"), N_("Banks"), N_("Lanes"))
LEGEND = N_(
    "Time is the line's share of the modelled time. Coalescing is the number of sectors needed, "
    "divided by the number touched. Banks is how many times slower a shared-memory access is "
    "because of bank conflicts. Lanes is the share of a warp's lanes that are active."
)


def sizes_words(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value:,}" for name, value in sizes.items())


def throughput_lines(throughput: Throughput) -> list[str]:
    sizes, time = sizes_words(throughput.sizes), duration(throughput.microseconds)
    if throughput.modelled:
        return [
            _("Modelled time at {sizes}: {time}.", sizes=sizes, time=time),
            limit_line(throughput),
        ]
    return [_("Measured time at {sizes}: {time}.", sizes=sizes, time=time), limit_line(throughput)]


def limit_line(throughput: Throughput) -> str:
    limit = throughput.limit
    share = f"{limit.fraction:.0%}" if limit.fraction >= 0.01 else _("under 1%")
    time = duration(limit.microseconds)
    if limit.bound == "memory":
        said = _(
            "It reaches {share} of the physical limit: moving its arrays once takes {time}.",
            share=share,
            time=time,
        )
        little = _("Little is left to gain.")
    else:
        said = _(
            "It reaches {share} of the physical limit: its arithmetic alone takes {time}.",
            share=share,
            time=time,
        )
        little = _("Little is left to gain, unless it can do less arithmetic.")
    return said if limit.fraction < _NEAR_THE_LIMIT else sentences(said, little)


def rate_rows(throughput: Throughput) -> list[list[str]]:
    """Under RATE_HEADINGS."""
    return [
        [name, f"{rate:,.0f} {unit}", f"{ceiling:,.0f} {unit}", f"{rate / ceiling:.0%}"]
        for name, (rate, ceiling) in _rates(throughput).items()
        for unit in ["GB/s" if name in throughput.levels else "GFLOP/s"]
    ]


def bottleneck_line(throughput: Throughput) -> str:
    used = {name: rate / ceiling for name, (rate, ceiling) in _rates(throughput).items()}
    most = max(used, key=used.__getitem__)
    if used[most] < _BUSY:
        return _("No rate is near its ceiling, so the time goes to other things, such as waiting.")
    if most not in throughput.levels:
        return _("Its arithmetic is the limit.")
    busy = [name for name in throughput.levels if used[name] >= _BUSY]
    return _("Its traffic at {busy} is the limit.", busy=joined(busy))


def _rates(throughput: Throughput) -> dict[str, tuple[float, float]]:
    name = _("Tensor cores") if throughput.uses_tensor_cores else _("Arithmetic")
    return {**throughput.levels, name: (throughput.gflops, throughput.peak_gflops)}


def stream_name(stream: int) -> str:
    return f"stream {stream}" if stream else _("default")


def span_words(span: Span) -> str:
    what = span.kernel or _(
        "{kind}, {size:,} bytes", kind=_(SPAN_KINDS[span.kind]), size=span.bytes
    )
    return f"{what}: {duration(span.end - span.start)}"


def timeline_line(profile: Profile) -> str:
    spans = profile.timeline
    end, apart = max(span.end for span in spans), sum(span.end - span.start for span in spans)
    time, sizes = duration(end), sizes_words(profile.sizes)
    if profile.timeline_is_whole:
        said = _("The work takes {time} in the model, at {sizes}.", time=time, sizes=sizes)
    else:
        said = _(
            "The first {count} calls' work takes {time} in the model, at {sizes}.",
            count=len(spans),
            time=time,
            sizes=sizes,
        )
    gain = _("One after another it would take {time}.", time=duration(apart))
    return sentences(said, gain if apart > 1.001 * end else _("Nothing overlaps."))


def kernel_cells(kernel: KernelProfile) -> list[str]:
    launch = _("{grid} of {block}", grid=_shape(kernel.grid), block=_shape(kernel.block))
    if kernel.launches > 1:
        launch = _("{launch}, {count:,} times", launch=launch, count=kernel.launches)
    limit = f" ({name_of(kernel.occupancy_limit)})" if kernel.occupancy < 1 else ""
    return [
        kernel.name,
        launch,
        f"{kernel.share:.0%}",
        str(kernel.registers),
        f"{kernel.spill_bytes:,} B",
        f"{kernel.shared_bytes:,} B",
        f"{kernel.occupancy:.0%}{limit}",
        name_of(kernel.bound),
    ]


def line_cells(line: LineProfile) -> list[tuple[str, bool]]:
    """Each figure, and whether to highlight it as poor."""
    coalescing, conflicts = line.coalescing, line.bank_conflicts
    return [
        (f"{line.share:.0%}" if line.share >= 0.005 else "", False),
        (f"{coalescing:.0%}", coalescing < 0.75) if coalescing else ("", False),
        (f"{conflicts:.3g}x", conflicts >= 1.5) if conflicts else ("", False),
        (f"{line.active_lanes:.0%}", line.active_lanes < 0.75),
    ]


def _shape(sides: Sequence[int]) -> str:
    used = max((at + 1 for at, side in enumerate(sides) if side > 1), default=1)
    return "x".join(map(str, sides[:used]))
