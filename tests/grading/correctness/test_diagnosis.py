import dataclasses
import io

import numpy as np
import pytest

from judge import Result, Verdict
from judge.grading.correctness.counterexample import counterexample, first_mismatch
from judge.grading.correctness.diagnosis import diagnose
from judge.problem.case import expand
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.problem.reference import Reference
from judge.problem.tolerance import compare
from judge.report.terminal import show_result
from judge.result import Device, Finding

POISON = np.frombuffer(b"\xff" * 4, np.float32)[0]


def wrong_answer(slug, sizes, spoil, printed=""):
    problem = find_problem(slug)
    case = expand(Reference(problem), CaseSpec.of(sizes, "uniform", 1))
    array = problem.outputs[0]
    truth = case.expected[array.name].value.astype(np.float32).reshape(array.shape(sizes))
    got = np.ascontiguousarray(spoil(truth)).reshape(-1)
    comparison = compare(case.expected[array.name], got)
    example = counterexample(case, printed, first_mismatch(case, array, got, comparison.wrong))
    findings = (diagnose(case, array, got, comparison),)
    device = Device("sim", "the simulator")
    return Result(slug, Verdict.WRONG_ANSWER, 1, 0, "a.cu", device, 1, findings, example)


def from_index(start, value):
    return lambda truth: np.where(np.arange(truth.size) < start, truth, value)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (from_index(0, POISON), "All 1,001 elements of C are left unwritten"),
        (from_index(1000, POISON), "everything from index 1,000 on"),
        (from_index(256, np.float32(7)), "the first 256 are right"),
        (lambda truth: truth * 2, "2 times the right value"),
        (lambda truth: truth * np.float32(1.00001), "times the tolerance off"),
        (lambda truth: truth * np.inf, "NaN or infinity"),
    ],
)
def test_the_pattern_of_a_wrong_vector_is_named(spoil, said):
    assert said in wrong_answer("vector_add", {"N": 1001}, spoil).findings[0].message


@pytest.mark.parametrize(
    ("slug", "sizes", "skipped", "asked"),
    [
        ("relu", {"N": 50}, lambda truth: truth == 0, "Are the zeros stored too?"),
        ("vector_add", {"N": 50}, lambda truth: truth < 0, "does every branch store a value?"),
        ("matrix_add", {"N": 3}, lambda _: np.arange(9).reshape(3, 3) > 2, "all 3 x 3 elements"),
    ],
)
def test_the_question_fits_what_was_left_unwritten(slug, sizes, skipped, asked):
    result = wrong_answer(slug, sizes, lambda truth: np.where(skipped(truth), POISON, truth))
    assert asked in result.findings[0].advice


@pytest.mark.parametrize(
    ("first", "asked"),
    [
        (512, "Only the first block"),
        (257 * 256, "Is a level of the scan missing?"),
        (256 * 256, "fixed capacity"),
        (200 * 256, "What changes at that index"),
    ],
)
def test_the_question_fits_where_the_right_elements_end(first, asked):
    result = wrong_answer("prefix_sum", {"N": 70_000}, from_index(first, np.float32(1e30)))
    assert asked in result.findings[0].advice


class Terminal(io.StringIO):
    def isatty(self):
        return True


def test_a_report_fits_a_narrow_terminal_and_leaves_out_a_races_echo(monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    monkeypatch.setenv("NO_COLOR", "1")
    race = Finding("race", "error", "Across warps.", None, "a.cu", 6, None, "a.cu", 8)
    echo = Finding("warp_hazard", "warning", "Echo.", None, "a.cu", 8, None, "a.cu", 6)
    findings = (race, echo, dataclasses.replace(echo, message="Elsewhere.", line=9))
    file, device = "problems/block_reverse/solution.cu", Device("sim", "the simulator")
    stream = Terminal()
    show_result(Result("p", Verdict.RACE, 1, 40477, file, device, 1, findings), stream)
    assert max(map(len, stream.getvalue().splitlines())) <= 60
    assert [word in stream.getvalue() for word in ("Echo", "Elsewhere")] == [False, True]


def test_a_transposed_matrix_is_named_and_drawn_and_output_stays_text():
    result = wrong_answer("matrix_transpose", {"rows": 2, "cols": 2}, np.transpose, "\x1b[2Jhi")
    stream = io.StringIO()
    show_result(result, stream)
    assert "holds the transpose" in stream.getvalue()
    assert "      . x\n      x .\n" in stream.getvalue()
    assert "\\x1b[2Jhi" in stream.getvalue()
