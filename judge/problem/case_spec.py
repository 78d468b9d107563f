"""A test case, named by a few numbers. case.py expands it into arrays."""

from dataclasses import dataclass

from judge.problem.model import Sizes
from judge.result import Counterexample

EXAMPLE = "example"  # in place of a pattern, for the worked example


@dataclass(frozen=True)
class CaseSpec:
    sizes: tuple[tuple[str, int], ...]
    pattern: str
    seed: int
    # Special values to plant: (which input, which element, which value).
    # Each number is taken modulo how many there are.
    plants: tuple[tuple[int, int, int], ...] = ()

    @classmethod
    def of(cls, sizes: Sizes, pattern: str, seed: int) -> "CaseSpec":
        return cls(tuple(sizes.items()), pattern, seed)

    @property
    def shape(self) -> dict[str, int]:
        return dict(self.sizes)

    def describe(self) -> str:
        return ", ".join(f"{name} = {value}" for name, value in self.sizes)


def spec_of(example: Counterexample) -> CaseSpec:
    return CaseSpec(
        tuple(example.sizes.items()), example.pattern, example.case_seed, example.plants
    )
