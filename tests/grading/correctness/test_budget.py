"""A slow solution gets its verdict from the cases that can be afforded, and a wrong one no pass."""

import dataclasses
from pathlib import Path

import pytest
from msgspec.structs import replace

from judge.grading.correctness.budget import LIMITS, SimulationBudget
from judge.grading.correctness.suite import LEAST_CASES
from judge.grading.speed import counting
from judge.problem.case_spec import CaseSpec
from judge.problem.catalogue import find_problem
from judge.runner.backend import Engine
from tests.support import submit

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


def limit(monkeypatch, **limits):
    changed = dataclasses.replace(LIMITS[Engine.SIMULATOR], **limits)
    monkeypatch.setitem(LIMITS, Engine.SIMULATOR, changed)


@pytest.fixture
def small_budget(monkeypatch):
    limit(monkeypatch, run=1_000_000, late=20_000, reserve=0)


def warnings(result):
    return {finding.kind for finding in result.findings if finding.severity == "warning"}


def test_cheap_cases_replace_those_that_are_skipped(judge_body, small_budget):
    result = judge_body("repeat<<<N / 256 + 1, 256>>>(A, B, C, N, N);", REPEAT)
    assert (result.verdict, result.cases) == ("accepted", LEAST_CASES)
    assert warnings(result) == {"not_reached"}


def test_a_case_that_is_expensive_for_no_known_reason_still_runs(judge_body, small_budget):
    body = "repeat<<<N / 256 + 1, 256>>>(A, B, C, N - (N == 4100), N == 4100 ? 2000 : 1);"
    result = judge_body(body, REPEAT)
    assert (result.verdict, result.counterexample.sizes) == ("wrong_answer", {"N": 4100})


def test_a_launch_for_each_element_is_too_slow(judge_body, small_budget):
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


def test_kernels_are_muted_even_if_the_large_cases_are_left_out(tmp_path, small_budget):
    (tmp_path / "idle.cu").write_text(IDLE_COPIES)
    result = submit("host_vector_add", tmp_path / "idle.cu", device="sim", seed=1)
    assert (result.verdict, warnings(result)) == ("rule_violation", {"not_reached"})
    assert result.findings[0].kind == "host_computed"


def test_a_fault_is_reported_though_the_host_retries_for_ever(judge_body):
    body = "do add<<<1, 32>>>(A, B, C, N + 1); while (cudaDeviceSynchronize());"
    assert judge_body(body).verdict == "memory_error"


def test_a_huge_fixed_grid_loses_checks_and_no_cases(judge_body, monkeypatch):
    limit(monkeypatch, run=0, checked=1_000_000)
    result = judge_body("add<<<N / 256 + 500, 256>>>(A, B, C, N);")
    assert (result.verdict, warnings(result)) == ("accepted", {"checks_skipped"})


def test_work_that_depends_on_the_values_is_predicted_by_its_own_pattern():

    budget = SimulationBudget(find_problem("vector_add"), LIMITS[Engine.SIMULATOR])
    for size in (250, 1000):
        budget.note_pass(CaseSpec.of({"N": size}, "constant", 0), size * size)
    for size in (5000, 20_000):
        budget.note_pass(CaseSpec.of({"N": size}, "uniform", 0), size)
    assert budget.predicts(CaseSpec.of({"N": 30_000}, "constant", 0), budget.limits.case)
    assert not budget.predicts(CaseSpec.of({"N": 30_000}, "uniform", 0), budget.limits.case)


def test_a_quadratic_sort_is_refused_by_a_count_at_smaller_sizes(small_budget):
    rank = Path(__file__).parents[3] / "benchmarks/naive/sort/rank.cu"
    assert submit("sort", rank, device="sim", seed=1).verdict == "too_slow"


def test_a_count_at_smaller_sizes_passes_nothing(judge_body, monkeypatch):
    judge_body(speed=True)  # the baseline is counted in full
    short = replace(counting._COUNTING, budget=100_000)
    monkeypatch.setattr(counting, "_COUNTING", short)
    result = judge_body(speed=True)
    assert (result.verdict, result.findings[0].kind) == ("unsupported", "too_heavy")


def test_one_shape_that_wastes_work_is_not_an_endless_loop(judge_body, monkeypatch):
    limit(monkeypatch, case=1_000_000)
    launch = "repeat<<<(N + 255) / 256, 256>>>(A, B, C, N, N == 4100 ? {} : N > 4100 ? 1 : 150);"
    assert judge_body(launch.format(1500), REPEAT).verdict == "accepted"
    assert judge_body(launch.format(1 << 30), REPEAT).verdict == "time_limit"
