"""bfloat16, which the host holds as float32."""

import numpy as np
import pytest

from judge.errors import UsageError
from judge.grading.correctness.counterexample import unwritten
from judge.grading.correctness.suite import TestSuite
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.problem.elements import BFLOAT16, cast, packed, unpacked
from judge.problem.starters import python_starter
from judge.problem.tolerance import compare

YAML = """
title: Copy
signature: void solve(const __nv_bfloat16* input, __nv_bfloat16* output, int N)
sizes: {N: [1, 1000]}
arrays:
  input: {role: in, shape: [N], range: [-100, 100]}
  output: {role: out, shape: [N]}
example: {given: {N: 2, input: [1, 0.1]}, expect: {output: [1, 0.1001]}}
"""


@pytest.fixture
def problem(tmp_path):
    (tmp_path / "problem.yaml").write_text(YAML)
    (tmp_path / "reference.py").write_text("def reference(input): return {'output': input}")
    return find_problem(str(tmp_path))


def test_rounding_is_to_the_nearest_and_ties_go_to_even():
    given = [1 + 2**-8, 1 + 3 * 2**-8, 1 + 2**-8 + 2**-20, -257, 3.4e38, -np.inf, np.nan]
    rounded = [1, 1 + 2**-6, 1 + 2**-7, -256, np.inf, -np.inf, np.nan]
    np.testing.assert_array_equal(cast(given, BFLOAT16), rounded)


def test_every_bit_pattern_survives_the_host():
    stored = np.arange(2**16, dtype=np.uint16)
    assert np.array_equal(packed(cast(unpacked(stored, BFLOAT16), BFLOAT16), BFLOAT16), stored)


def test_the_reference_sees_the_values_that_the_device_gets(problem):
    for case in TestSuite(problem, 0).small_cases():
        given = case.inputs["input"]
        assert unpacked(packed(given, BFLOAT16), BFLOAT16).tobytes() == given.tobytes()


def test_an_exact_answer_is_rounded_as_the_device_must(problem):
    reference = "def reference(input): return {'output': input / 3}"
    (problem.folder / "reference.py").write_text(reference)
    suite = TestSuite(find_problem(str(problem.folder)), 0)
    case = suite.case(CaseSpec.of({"N": 100}, "uniform", 0))
    got = cast(case.inputs["input"] / 3, BFLOAT16)
    assert compare(case.expected["output"], got).wrong.size == 0


def test_poison_is_told_from_a_computed_nan(problem):
    got = unpacked(np.array([0xFFFF, 0x7FFF, 0], np.uint16), BFLOAT16)
    assert unwritten(problem.outputs[0], got).tolist() == [True, False, False]


def test_python_is_refused(problem):
    with pytest.raises(UsageError, match="use cuda or musa"):
        python_starter(problem, "triton")
