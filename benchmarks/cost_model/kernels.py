"""The recorded kernels: their sources, their times on a GPU, and their counters."""

import csv
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from judge.grading.scope import Scope
from judge.grading.speed.baseline_cost import count_source
from judge.grading.speed.counting import Counted
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.runner.targets import choose_backend
from judge.sim.cost.gpu import Rates
from judge.toolchain.source import Source

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
H200_BANDWIDTH = (
    4.8 / 3.35
)  # times an H100's, by NVIDIA's figures. The multiprocessors are the same


@dataclass(frozen=True)
class Kernel:
    file: str  # from the repository's root
    constants: str  # such as "BLOCK=64 LOADS=2", which replace the file's own `constexpr int`s
    microseconds: float
    gpu: str  # empty if it has not been timed yet

    @property
    def slug(self) -> str:
        return next(part for part in Path(self.file).parts if (ROOT / "problems" / part).is_dir())

    @property
    def name(self) -> str:
        return f"{self.slug}/{Path(self.file).stem} {self.constants}".strip()

    @property
    def is_baseline(self) -> bool:
        return self.name == f"{self.slug}/baseline"

    def rates_for_its_gpu(self, rates: Rates) -> Rates:
        faster = H200_BANDWIDTH if "H200" in self.gpu else 1
        return replace(rates, dram_sector=rates.dram_sector / faster)

    def source(self) -> Source:
        text = (ROOT / self.file).read_text()
        for name, value in (pair.split("=") for pair in self.constants.split()):
            text, found = re.subn(rf"(constexpr int {name} =) \d+;", rf"\1 {value};", text)
            if found != 1:
                raise SystemExit(f"{self.file} does not define {name} once.")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, Path(self.file).name)
            path.write_text(text)
            return Source.load(path)


def read_set(name: str) -> list[Kernel]:
    """`name` is fitted, held_out, or the path of another such table."""
    path = Path(name) if name.endswith(".csv") else HERE / f"{name}.csv"
    with path.open(newline="") as table:
        return [
            Kernel(row["file"], row["constants"], float(row["microseconds"]), row["gpu"])
            for row in csv.DictReader(table)
        ]


def write_set(path: Path, kernels: Sequence[Kernel]) -> None:
    with path.open("w", newline="") as table:
        writer = csv.DictWriter(
            table, [field.name for field in fields(Kernel)], lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows(map(asdict, kernels))


def counted(kernels: Sequence[Kernel]) -> Iterator[Counted]:
    """Each kernel through the stages that `judge submit` uses to model a file."""
    simulator = choose_backend("sim")
    with Scope() as scope:
        for kernel in kernels:
            reference = Reference(find_problem(ROOT / "problems" / kernel.slug))
            yield count_source(scope, reference, simulator, kernel.source())
