"""A slow solution gets its verdict from the cases that can be afforded, and a wrong one no pass."""

import dataclasses
from pathlib import Path

import pytest

import judge
from judge.grading import modelling, ration, trial
from judge.grading.plan import LEAST_CASES
from judge.problem.case import CaseSpec
from judge.problem.catalogue import find_problem

REPEAT = """__global__ void repeat(const float* A, const float* B, float* C, int N, int rounds) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    for (int r = 0; r < rounds && i < N; ++r) ((volatile float*)C)[i] = A[i] + B[i];
}"""
EACH = "for (int i = 0; i < N; ++i) "
HOST_SUM = """{ float a, b;
cudaMemcpy(&a, A + i, 4, cudaMemcpyDeviceToHost);
cudaMemcpy(&b, B + i, 4, cudaMemcpyDeviceToHost);
a += b;
cudaMemcpy(C + i, &a, 4, cudaMemcpyHostToDevice); }"""


@pytest.fixture
def small_ration(monkeypatch):
    monkeypatch.setattr(ration, "RUN_RATION", 1_000_000)
    monkeypatch.setattr(ration, "LATE_BUDGET", 20_000)


def warnings(result):
    return {finding.kind for finding in result.findings if finding.severity == "warning"}


def test_cheap_cases_stand_in_for_those_left_out(judge_body, small_ration):
    result = judge_body("repeat<<<N / 256 + 1, 256>>>(A, B, C, N, N);", REPEAT)
    assert (result.verdict, result.cases) == ("accepted", LEAST_CASES)
    assert warnings(result) == {"not_reached"}


def test_a_case_that_is_dear_for_no_known_reason_still_runs(judge_body, small_ration):
    body = "repeat<<<N / 256 + 1, 256>>>(A, B, C, N - (N == 4100), N == 4100 ? 2000 : 1);"
    result = judge_body(body, REPEAT)
    assert (result.verdict, result.counterexample.sizes) == ("wrong_answer", {"N": 4100})


def test_a_launch_for_each_element_is_too_slow(judge_body, small_ration):
    result = judge_body(EACH + "add<<<1, 1>>>(A + i, B + i, C + i, 1);", speed=True)
    assert (result.verdict, result.cases) == ("too_slow", LEAST_CASES)


def test_an_answer_computed_on_the_host_a_copy_at_a_time_breaks_the_rules(judge_body):
    result = judge_body(EACH + HOST_SUM)
    assert (result.verdict, result.findings[0].kind) == ("rule_violation", "host_computed")


IDLE_COPIES = """__global__ void idle() {}
extern "C" void solve(const float* A, const float* B, float* C, int N) {
    float *one, back;
    cudaMalloc(&one, 4);
    for (int i = 0; i < N; i += 50) cudaMemcpy(one, A + i, 4, cudaMemcpyHostToDevice);
    idle<<<1, 1>>>();
    cudaMemcpy(&back, one, 4, cudaMemcpyDeviceToHost);
    for (int i = 0; i < N; ++i) C[i] = A[i] + B[i];
    cudaFree(one);
}"""


def test_kernels_are_muted_even_if_the_large_cases_are_left_out(tmp_path, small_ration):
    (tmp_path / "idle.cu").write_text(IDLE_COPIES)
    result = judge.submit("host_vector_add", tmp_path / "idle.cu", device="sim", seed=1)
    assert (result.verdict, warnings(result)) == ("rule_violation", {"not_reached"})
    assert result.findings[0].kind == "host_computed"


def test_a_fault_is_reported_though_the_host_retries_for_ever(judge_body):
    body = "do add<<<1, 32>>>(A, B, C, N + 1); while (cudaDeviceSynchronize());"
    assert judge_body(body).verdict == "memory_error"


def test_a_huge_fixed_grid_loses_checks_and_no_cases(judge_body, monkeypatch):
    monkeypatch.setattr(ration, "RUN_RATION", 0)
    monkeypatch.setattr(trial, "CHECKED_BUDGET", 1_000_000)
    result = judge_body("add<<<N / 256 + 500, 256>>>(A, B, C, N);")
    assert (result.verdict, warnings(result)) == ("accepted", {"checks_skipped"})


def test_work_that_depends_on_the_values_is_foretold_by_its_own_pattern():

    shares = ration.Ration(find_problem("vector_add"))
    for size in (250, 1000):
        shares.note_pass(CaseSpec.of({"N": size}, "constant", 0), size * size)
    for size in (5000, 20_000):
        shares.note_pass(CaseSpec.of({"N": size}, "uniform", 0), size)
    assert shares.foretells(CaseSpec.of({"N": 30_000}, "constant", 0), ration.CASE_BUDGET)
    assert not shares.foretells(CaseSpec.of({"N": 30_000}, "uniform", 0), ration.CASE_BUDGET)


def test_a_quadratic_sort_is_refused_by_a_count_at_smaller_sizes(small_ration):
    rank = Path(__file__).parents[2] / "benchmarks/naive/sort/rank.cu"
    assert judge.submit("sort", rank, device="sim", seed=1).verdict == "too_slow"


def test_a_count_at_smaller_sizes_passes_nothing(judge_body, monkeypatch):
    judge_body(speed=True)  # the baseline is counted in full
    short = dataclasses.replace(modelling._COUNTING, budget=100_000)
    monkeypatch.setattr(modelling, "_COUNTING", short)
    result = judge_body(speed=True)
    assert (result.verdict, result.findings[0].kind) == ("unsupported", "too_heavy")
