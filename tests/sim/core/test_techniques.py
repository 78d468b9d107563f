"""A technique counts only if the call executes it."""

from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import In, Out

# In the order of `Way` in techniques.cu.
WAYS = {
    "plain": [],
    "shared": ["shared_memory"],
    "shared_only_written": [],
    "shared_by_pointer": ["shared_memory"],
    "constant": ["constant_memory"],
    "shuffles": ["shuffles"],
    "tensor_cores": ["tensor_cores"],
    "async_copy": ["async_copy"],
    "textures": ["textures"],
}


def techniques(build_cuda, name, n, **options):
    program = build_cuda(Path(__file__).with_name("techniques.cu"))
    run = program.call(name, In(np.ones(32, np.float32)), Out(np.float32, 6400), n, **options)
    assert run.findings == []
    return run.report["techniques"]


@pytest.mark.parametrize("checks", ["all", "sampled", "bounds"])
@pytest.mark.parametrize("way", WAYS)
def test_a_technique_is_seen_in_any_block(build_cuda, way, checks):
    assert techniques(build_cuda, "in_a_kernel", list(WAYS).index(way), checks=checks) == WAYS[way]


@pytest.mark.parametrize(("used", "expected"), [(2, ["streams"]), (1, [])])
def test_streams_need_work_in_two_created_streams(build_cuda, used, expected):
    assert techniques(build_cuda, "in_streams", used) == expected
