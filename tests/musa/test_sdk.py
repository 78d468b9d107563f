"""The mcc and libmusart paths, end to end against the doubles."""

import pytest

import judge
from judge import JudgeError, Verdict
from judge.authoring.musa_check import check_gpu
from judge.grading.speed import timing
from judge.problem.calibration import store_calibration
from judge.problem.catalogue import find_problem
from judge.runner.targets import choose_backend
from judge.toolchain.mcc import compile_musa, find_sdk
from judge.toolchain.source import Source


@pytest.fixture
def stopwatch(monkeypatch):
    """Timed calls really run, but report these times: a simulated GPU's own are only noise."""
    real = timing._time
    monkeypatch.setattr(timing, "BUSY_MICROSECONDS", float("inf"))
    monkeypatch.setattr(timing.sampling, "is_enough", lambda times, *_, **__: len(times) >= 3)

    def set_times(submission, baseline):
        def fixed(workload, contestant, place, *, keep):
            call = real(workload, contestant, place, keep=keep)
            return timing._Call(submission if keep else baseline, call.shifts, call.kept)

        monkeypatch.setattr(timing, "_time", fixed)

    return set_times


def kinds(result):
    return [finding.kind for finding in result.findings]


@pytest.mark.parametrize("variable", ["MUSA_HOME", "MUSA_PATH", "MUSA_INSTALL_PATH", "PATH"])
def test_the_sdk_is_found_by_each_route(sdk_root, monkeypatch, variable):
    assert find_sdk() is None
    folder = sdk_root / "bin" if variable == "PATH" else sdk_root
    monkeypatch.setenv(variable, str(folder), prepend=":" if variable == "PATH" else None)
    assert find_sdk().root == sdk_root


def test_the_newest_versioned_root_is_taken_and_both_banners_are_read(
    make_sdk, tmp_path, monkeypatch
):
    monkeypatch.setattr("judge.toolchain.mcc._USUAL_PLACES", (str(tmp_path / "musa"),))
    make_sdk(tmp_path / "musa-3.1.0")
    assert find_sdk().version == "clang 14.0.0"
    make_sdk(tmp_path / "musa-10.0.0", version="10.0.1")
    assert find_sdk().version == "10.0.1"


def test_matlabs_mcc_is_not_taken_for_musas(make_sdk, tmp_path, monkeypatch):
    root = make_sdk(tmp_path / "matlab")
    (root / "bin/mcc").write_text("#!/bin/sh\necho MATLAB Compiler 24.1\n")
    monkeypatch.setenv("PATH", str(root / "bin"), prepend=":")
    assert find_sdk() is None


def test_without_an_sdk_the_device_says_what_to_install(command):
    finished = command("test", "vector_add", "--device", "musa")
    assert finished.returncode == 3
    assert "The MUSA SDK was not found; install it" in finished.stdout


@pytest.mark.parametrize(("how", "said"), [("no_card", "returned 100"), ("abort", "status -6")])
def test_a_missing_gpu_or_an_unsuitable_driver_is_survived(gpu, monkeypatch, how, said):
    monkeypatch.setenv("MUSA_DOUBLE", how)
    with pytest.raises(JudgeError, match=f"{said}.*install the driver"):
        choose_backend("musa")
    assert choose_backend("auto").device.kind != "musa"


def test_the_owners_check_passes_on_a_gpu_that_behaves_as_documented(gpu, small_problem, stopwatch):
    stopwatch(100, 100)
    checks = list(check_gpu([find_problem(small_problem)]))
    assert [check for check in checks if not check.passed] == []
    details = {check.subject: check.detail for check in checks}
    assert "warp_size 128" in details["MTT S4000"]
    assert "baseline.cu builds for mp_22" in details
    assert "musaErrorUnknown" in details["a kernel's fault"]
    assert "musaErrorInvalidConfiguration" in details["an oversized block"]


def test_speed_is_advisory_until_the_gpu_is_calibrated(
    gpu, small_problem, vector_add_file, stopwatch
):
    stopwatch(900, 100)
    file = vector_add_file("ADD(); musaDeviceSynchronize();", name="solution.mu")
    result = judge.submit(small_problem, file, seed=1)
    assert (result.verdict, result.device.name) == (Verdict.ACCEPTED, "MTT S4000")
    assert (result.speed.ratio, result.speed.modelled) == (9, False)
    assert "advisory_speed" in kinds(result)
    assert {"guard_zones", "races"} <= set(result.checks)

    store_calibration(find_problem(small_problem), "MTT S4000", {"pass": 2})
    result = judge.submit(small_problem, file, seed=1)
    assert result.verdict is Verdict.TOO_SLOW
    assert "advisory_speed" not in kinds(result)


def test_without_a_gpu_mcc_still_gives_its_errors_once_each(sdk_alone, vector_add_file):
    file = vector_add_file("ADD(); cudaDeviceSynchronize();", name="solution.mu")
    result = judge.submit("vector_add", file, device="sim")
    errors = [(f.message, f.line) for f in result.findings if f.severity == "error"]
    assert result.verdict is Verdict.COMPILE_ERROR
    assert errors == [("use of undeclared identifier 'cudaDeviceSynchronize'", 8)]


def test_without_a_gpu_what_mcc_accepts_runs_on_the_simulator(
    sdk_alone, small_problem, vector_add_file
):
    file = vector_add_file("ADD(); musaDeviceSynchronize();", name="solution.mu")
    result = judge.submit(small_problem, file, device="sim", speed=False)
    assert (result.verdict, kinds(result)) == (Verdict.ACCEPTED, ["musa_not_run"])


def test_mcc_builds_several_files_and_cpp20(sdk_alone, tmp_path):
    (tmp_path / "a.mu").write_text("__device__ int f();\n__global__ void k(int* x) { *x = f(); }")
    (tmp_path / "b.mu").write_text(
        "consteval int one() { return 1; }\n__device__ int f() { return 1; }"
    )
    assert compile_musa(Source.load(tmp_path / "a.mu"), find_sdk(), 22).succeeded


def test_a_crash_or_an_unknown_target_is_not_the_learners_fault(gpu, vector_add_file):
    crashing = Source.load(vector_add_file("CRASH_THE_COMPILER", name="solution.mu"))
    with pytest.raises(JudgeError, match="outside the submission"):
        compile_musa(crashing, find_sdk(), 22)
    with pytest.raises(JudgeError, match="cannot build for mp_43"):
        compile_musa(Source.load(vector_add_file(name="solution.mu")), find_sdk(), 43)


def test_the_compile_only_check_needs_no_gpu(sdk_alone, small_problem, command):
    finished = command("check-musa", small_problem, "--compile-only", "--arch", 22)
    assert (finished.returncode, finished.stdout.splitlines()[-1]) == (0, "3 passed, 0 failed")
    assert command("check-musa", small_problem).returncode == 3
