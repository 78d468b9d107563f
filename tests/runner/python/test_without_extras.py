"""What holds for Python files whether or not PyCUDA, Triton and a GPU are there."""

import ast
import dataclasses
import importlib.util

import pytest

from judge import Verdict
from judge.authoring.verify import expectations
from judge.cli.verify import report_checks
from judge.grading.speed.timed import misses_on_any_gpu
from judge.grading.speed.timing import Measurement
from judge.problem.catalogue import find_problem, find_problems
from judge.problem.model import Tier
from judge.problem.solution_files import is_untouched_starter
from judge.problem.starters import PYTHON_LANGUAGES, python_starter, takes_python
from judge.toolchain.python import python_language
from judge.toolchain.source import Source
from tests.support import SESSION, submit


@pytest.fixture
def no_extras(monkeypatch):
    find = importlib.util.find_spec

    def find_spec(name, *rest):
        return None if name in ("torch", "triton", "pycuda") else find(name, *rest)

    monkeypatch.setattr(importlib.util, "find_spec", find_spec)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("import triton.language as tl", "triton"),
        ("import numpy, torch", "triton"),
        ("import torch\ndef f():\n    from pycuda.compiler import SourceModule", "pycuda"),
        ("import triton  # not pycuda\n# import pycuda", "triton"),
        ("import numpy", "python"),
    ],
)
def test_the_imports_tell_the_language(script_file, text, language):
    assert python_language(Source.load(script_file(text, None))) == language


@pytest.mark.parametrize("language", PYTHON_LANGUAGES)
def test_a_missing_extra_or_gpu_is_one_sentence_and_status_3(script_file, no_extras, language):
    result = submit("vector_add", script_file(f"import {language}", "pass"), device="sim")
    assert result.verdict.exit_status == 3
    [finding] = result.findings
    assert f"pip install '.[{language}]'" in finding.message
    assert ". " not in finding.message


@pytest.mark.parametrize(("text", "line"), [("", None), ("import numpy\nx = (\n", 2)])
def test_a_file_in_neither_language_does_not_compile(script_file, no_extras, text, line):
    result = submit("vector_add", script_file(text, None), device="sim", seed=1)
    assert (result.verdict, result.findings[0].line) == (Verdict.COMPILE_ERROR, line)


def test_verify_says_what_it_skipped_and_does_not_count_it(no_extras, capsys):
    scripts = [e for e in expectations(find_problem("softmax")) if e.file.suffix == ".py"]
    checks = [expected.check("sim", 0, SESSION) for expected in scripts]
    with pytest.raises(SystemExit, match="0"):
        report_checks(checks, as_json=False)
    *lines, total = capsys.readouterr().out.splitlines()
    assert total == f"0 passed, 0 failed, {len(scripts)} skipped"
    assert len(lines) >= 4
    assert all(line.startswith("skip") and "pip install" in line for line in lines)


@pytest.mark.parametrize("language", PYTHON_LANGUAGES)
def test_starters_follow_every_signature(script_file, language):
    for problem in filter(takes_python, find_problems([])):
        file = script_file("", None)
        file.write_text(python_starter(problem, language))
        solve = ast.parse(file.read_text()).body[-1]
        names = [argument.arg.removesuffix("_") for argument in solve.args.args]
        assert names == [p.name.removesuffix("_") for p in problem.signature.parameters]
        assert python_language(Source.load(file)) == language
        assert is_untouched_starter(problem, file)


@pytest.mark.parametrize("language", PYTHON_LANGUAGES)
def test_a_starter_is_valid_whatever_the_folder_is_called(language):
    problem = dataclasses.replace(find_problem("softmax"), slug="2d blur-é")
    assert "_2d_blur___kernel" in ast.dump(ast.parse(python_starter(problem, language)))


@pytest.mark.parametrize(
    ("microseconds", "baseline", "refused"),
    [(400, 20, False), (5000, 1000, False), (8000, 1000, True), (20_000, 100, True)],
)
def test_an_uncalibrated_gpu_refuses_only_a_wide_miss(microseconds, baseline, refused):
    measured = Measurement(microseconds, baseline, 3, {})
    assert misses_on_any_gpu(measured, Tier("pass", 2, "baseline.cu")) is refused
