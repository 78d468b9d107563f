import re
import subprocess

import pytest

from judge import Result, UsageError
from judge.grading.compile.builds import start_builds
from judge.grading.correctness.sanitizer import sanitize
from judge.grading.correctness.suite import TestSuite
from judge.grading.scope import Scope
from judge.problem.catalogue import find_problem
from judge.result import Isolation
from judge.runner.targets import choose_targets
from judge.sandbox import landlock, seccomp, syscalls
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.toolchain.source import Source


def test_the_result_records_the_isolation(judge_body, device):
    result = judge_body(device=device, speed=device == "cuda")
    assert result.verdict == "accepted", result.findings
    assert result.isolation == Isolation("full", landlock.abi(), True)
    assert Result.from_dict(result.to_dict()).isolation == result.isolation


@pytest.mark.parametrize(
    ("abi", "filters", "level", "gap"),
    [(0, True, "partial", "Landlock"), (1, False, "partial", "seccomp"), (0, False, "none", "and")],
)
def test_a_kernel_with_fewer_features_still_judges_and_says_so(
    judge_body, monkeypatch, abi, filters, level, gap
):
    monkeypatch.setattr(landlock, "abi", lambda: abi)
    monkeypatch.setattr(seccomp, "available", lambda: filters)
    result = judge_body()
    assert (result.verdict, result.isolation.level) == ("accepted", level)
    assert not result.isolation.complete and f"{gap} " in describe_isolation(result.isolation)


def test_a_sandbox_that_fails_after_the_probe_gives_no_verdict(judge_body, monkeypatch):
    judge_body()
    monkeypatch.setattr(seccomp, "build_filter", lambda *_, **__: bytes(8))
    assert judge_body().verdict == "judge_error"
    assert "in a sandbox" in judge_body(before="// not cached").findings[0].message


def test_the_doctor_reports_it(command, monkeypatch):
    ready = r"ok +sandbox +.*Landlock(.|\n)*ok +test kernel +vector_add passed(.|\n)*Ready"
    assert re.search(ready, command("doctor").stdout)
    monkeypatch.setenv("JUDGE_CONFINE", "off")
    assert re.search(r"-- +sandbox +.*without a sandbox", command("doctor").stdout)


def test_a_mistyped_switch_is_refused(monkeypatch):
    monkeypatch.setenv("JUDGE_CONFINE", "of")
    with pytest.raises(UsageError, match="on or off"):
        probe_isolation()


@pytest.mark.parametrize(
    ("machine", "header"), [("x86_64", "asm/unistd_64.h"), ("aarch64", "asm-generic/unistd.h")]
)
def test_call_numbers_are_those_of_the_kernels_headers(machine, header):
    names = list(syscalls._NUMBERS)
    text = f"#include <{header}>\n" + "".join(f"@ __NR_{name}\n" for name in names)
    run = subprocess.run(["cpp", "-P"], input=text, capture_output=True, text=True)
    if run.returncode:
        pytest.skip(f"{header} is not installed")
    expected = [int(n) if n.isdigit() else None for n in re.findall(r"@ (\w+)", run.stdout)]
    assert [syscalls.number(name, machine) for name in names] == expected
    assert seccomp.build_filter(machine, children=False, signals_scoped=False)


@pytest.mark.gpu
def test_compute_sanitizer_works_with_a_sandboxed_worker(vector_add_file, monkeypatch):
    targets, suite = choose_targets("cuda"), TestSuite(find_problem("vector_add"), 1)
    source = Source.load(vector_add_file("add<<<N / 256 + 1, 256>>>(A, B, C, N + 1);"))

    def found():
        with Scope() as scope:
            ran, failure = sanitize(
                scope, suite, start_builds(scope, suite.problem, source, targets)
            )
        return ran, failure and failure.verdict

    sandboxed = found()
    monkeypatch.setenv("JUDGE_CONFINE", "off")
    if not (control := found())[0]:
        pytest.skip("compute-sanitizer does not work here")
    assert sandboxed == control == (("memcheck", "racecheck"), "memory_error")
