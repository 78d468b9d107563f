"""The phrases that both renderings of a profile share."""

from collections.abc import Mapping, Sequence

from judge.profiling.profile import KernelProfile, LineProfile, Profile, Span
from judge.profiling.throughput import Throughput
from judge.report.wording import duration
from judge.result.wording import joined

_NEAR_THE_LIMIT = 0.75
_BUSY = 0.5  # of a ceiling

KERNEL_HEADINGS = (
    "Kernel",
    "Launch",
    "Time",
    "Registers",
    "Spills",
    "Shared",
    "Occupancy",
    "Limited by",
)
RATE_HEADINGS = ("", "Reached", "Ceiling", "Share")
SPAN_KINDS = {
    "kernel": "kernel",
    "to_device": "copy to the device",
    "to_host": "copy to the host",
    "on_device": "copy on the device",
    "fill": "memset",
}
LINE_HEADINGS = ("Time", "Coalescing", "Banks", "Lanes")
LEGEND = (
    "Time is the line's share of the modelled time. Coalescing is the number of sectors needed, "
    "divided by the number touched. Banks is how many times slower a shared-memory access is "
    "because of bank conflicts. Lanes is the share of a warp's lanes that are active."
)


def sizes_words(sizes: Mapping[str, int]) -> str:
    return ", ".join(f"{name} = {value:,}" for name, value in sizes.items())


def throughput_lines(throughput: Throughput) -> list[str]:
    label = "Modelled" if throughput.modelled else "Measured"
    return [
        f"{label} time at {sizes_words(throughput.sizes)}: {duration(throughput.microseconds)}.",
        limit_line(throughput),
    ]


def limit_line(throughput: Throughput) -> str:
    limit = throughput.limit
    task = "moving its arrays once" if limit.bound == "memory" else "its arithmetic alone"
    reached = f"{limit.fraction:.0%}" if limit.fraction >= 0.01 else "under 1%"
    said = (
        f"It reaches {reached} of the physical limit: {task} takes {duration(limit.microseconds)}."
    )
    if limit.fraction < _NEAR_THE_LIMIT:
        return said
    unless = "" if limit.bound == "memory" else ", unless it can do less arithmetic"
    return f"{said} Little is left to gain{unless}."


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
        return "No rate is near its ceiling, so the time goes to other things, such as waiting."
    if most not in throughput.levels:
        return "Its arithmetic is the limit."
    busy = [name for name in throughput.levels if used[name] >= _BUSY]
    return f"Its traffic at {joined(busy)} is the limit."


def _rates(throughput: Throughput) -> dict[str, tuple[float, float]]:
    name = "Tensor cores" if throughput.uses_tensor_cores else "Arithmetic"
    return {**throughput.levels, name: (throughput.gflops, throughput.peak_gflops)}


def stream_name(stream: int) -> str:
    return f"stream {stream}" if stream else "default"


def span_words(span: Span) -> str:
    what = span.kernel or f"{SPAN_KINDS[span.kind]}, {span.bytes:,} bytes"
    return f"{what}: {duration(span.end - span.start)}"


def timeline_line(profile: Profile) -> str:
    spans = profile.timeline
    end, apart = max(span.end for span in spans), sum(span.end - span.start for span in spans)
    which = "The work" if profile.timeline_is_whole else f"The first {len(spans)} calls' work"
    gain = f"One after another it would take {duration(apart)}."
    return (
        f"{which} takes {duration(end)} in the model, at {sizes_words(profile.sizes)}. "
        f"{gain if apart > 1.001 * end else 'Nothing overlaps.'}"
    )


def kernel_cells(kernel: KernelProfile) -> list[str]:
    repeats = f", {kernel.launches:,} times" if kernel.launches > 1 else ""
    limit = f" ({kernel.occupancy_limit})" if kernel.occupancy < 1 else ""
    return [
        kernel.name,
        f"{_shape(kernel.grid)} of {_shape(kernel.block)}{repeats}",
        f"{kernel.share:.0%}",
        str(kernel.registers),
        f"{kernel.spill_bytes:,} B",
        f"{kernel.shared_bytes:,} B",
        f"{kernel.occupancy:.0%}{limit}",
        kernel.bound,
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
