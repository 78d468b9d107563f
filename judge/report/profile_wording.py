"""The phrases that both renderings of a profile share."""

from collections.abc import Mapping, Sequence

from judge.profiling.profile import KernelProfile, LineProfile, Throughput
from judge.report.wording import duration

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
    ceilings = throughput.ceilings

    def rate(value: float, ceiling: float, unit: str) -> str:
        return f"{value:,.0f} {unit} ({value / ceiling:.0%} of {ceiling:,.0f})"

    return [
        f"{label} time at {sizes_words(throughput.sizes)}: {duration(throughput.microseconds)}.",
        f"{rate(throughput.gb_per_second, ceilings.gb_per_second, 'GB/s')} and "
        f"{rate(throughput.gflops, ceilings.gflops, 'GFLOP/s')}, "
        f"compared with the GPU's {label.lower()} peak rates.",
    ]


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
