"""Correct programs give the right answer and no finding at all, not even a warning.

A case's name starts with what it computes, after `large_` if it needs many blocks to be tricky.
"""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

ANSWERS = {
    "copy": lambda x: x,
    "double": lambda x: 2 * x,
    "filter": lambda x: x[x > 0],
    "max": lambda x: [x.max()],
    "positives": lambda x: [(x > 0).sum()],
    "reverse": lambda x: x[::-1],
    "scan": np.cumsum,
    "sort": np.sort,
    "sum": lambda x: [x.sum()],
}

each_case = pytest.mark.parametrize(
    ("source", "name"),
    [
        pytest.param(source, name, id=name)
        for source in sorted(Path(__file__).parent.glob("*.cu"))
        for name in re.findall(r"^CASE\((\w+)\)", source.read_text(), re.M)
    ],
)


def check(program, name, **options):
    n = 30_001 if name.startswith("large_") else 999
    values = np.random.default_rng(3).integers(-9, 10, n).astype(np.float32)
    expected = ANSWERS[name.removeprefix("large_").partition("_")[0]](values)
    run = program.call(name, In(values, "in"), Out(np.float32, len(expected), "out"), n, **options)
    assert run.findings == []
    np.testing.assert_array_equal(run.outputs[0], expected)


@each_case
@pytest.mark.parametrize(("checks", "threads"), [("all", 1), ("bounds", 2), ("sampled", 2)])
def test_no_false_alarm(build_cuda, source, name, checks, threads):
    check(build_cuda(source), name, checks=checks, threads=threads)


@pytest.mark.gpu
@each_case
def test_the_case_is_correct_on_a_real_gpu(build_cuda, source, name):
    check(build_cuda(source, on_gpu=True), name, timeout=20)
