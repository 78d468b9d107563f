from pathlib import Path

import numpy as np
import pytest

from tests.sim.harness import InOut


@pytest.fixture(scope="module")
def program(build_cuda):
    return build_cuda(Path(__file__).with_name("rarities.cu"))


def test_cache_hints_change_nothing(program):
    run = program.call("hints", InOut(np.array([3, 4], np.uint32)))
    assert run.findings == []
    assert run.outputs[0].tolist() == [3, 4 + 32 * 3]


@pytest.mark.parametrize(
    ("feature", "name"), list(enumerate(["mipmaps", "sparse matrix", "stack", "vadd", "vmin"]))
)
def test_a_missing_feature_is_named(program, feature, name):
    run = program.call("refused", InOut(np.array([3, 4], np.uint32)), feature)
    assert run.kinds == ["unsupported"]
    assert name in run.findings[0]["message"]
