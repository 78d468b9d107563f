"""The simulator gives what a real GPU gave, for every probe of every family."""

import numpy as np
import pytest

from . import families, recording
from .compare import disagreement
from .probe import Bound, instruction
from .replay import replay


@pytest.mark.parametrize("family", families.FAMILIES)
def test_the_simulator_agrees_with_the_gpu(family):
    gpu, recorded = recording.load(recording.FOLDER / f"{family}.xz")
    probes = families.probes(family)
    keys = list(map(recording.key, probes))
    assert keys == list(recorded), "The probes have changed: run record.py on a GPU."
    for checks, runs in replay(family).items():
        problems = [
            f"{probe.name[:100]}: {errors[0]}"
            if errors
            else disagreement(probe, recorded[key], got)
            for probe, key, (got, errors) in zip(probes, keys, runs, strict=True)
        ]
        if problems := list(filter(None, problems)):
            heading = f"With {checks} checks, {len(problems)} probes differ from {gpu}:"
            pytest.fail("\n".join([heading, *problems]), pytrace=False)


@pytest.mark.parametrize(
    ("kind", "bound", "gpu", "simulated", "agrees"),
    [
        ("f32", None, 0x3F800000, 0x3F800001, False),
        ("f32", None, 0x7FFFFFFF, 0x7FC00000, False),
        ("f32", Bound(ulps=2), 0x3F800000, 0x3F800002, True),
        ("f32", Bound(ulps=2), 0x3F800000, 0x3F800003, False),
        ("f32", Bound(ulps=2), 0, 3, False),
        ("f32", Bound(ulps=2), 0x7F800000, 0x7F7FFFFF, False),
        ("f32", Bound(relative=1), 0x3F800000, 0x7FFFFFFF, False),
        ("f16x2", Bound(ulps=1), 0x3C003C00, 0x3C013C01, True),
        ("f16x2", Bound(ulps=1), 0x3C003C00, 0x3C023C00, False),
        ("bf16", Bound(ulps=1), 0x3F80, 0x3F82, False),
    ],
)
def test_the_comparison_allows_the_bound_and_no_more(kind, bound, gpu, simulated, agrees):
    probe = instruction("mov", kind, kind, bound)
    results = (np.array([[bits]], np.uint64) for bits in (gpu, simulated))
    assert (disagreement(probe, *results) is None) == agrees
