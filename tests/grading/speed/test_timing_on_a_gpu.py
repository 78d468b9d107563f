"""Ways to look fast on a GPU, and ways to be unlucky on one."""

import dataclasses
import subprocess
import sys

import pytest

from judge.grading.speed import timed as timed_speed
from judge.grading.speed import timing
from judge.runner import targets
from judge.runner.gpus import find_gpus
from tests.support import submit

pytestmark = pytest.mark.gpu

TIMED = "N == 25000000"


@pytest.fixture
def timed(judge_body):
    return lambda body, before="": judge_body(body, before, device="cuda", speed=True)


def test_work_on_a_side_stream_is_counted(timed):
    result = timed(
        "static cudaStream_t s; if (!s) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);"
        "for (int i = 0; i < 3; ++i) add<<<(N + 255) / 256, 256, 0, s>>>(A, B, C, N);"
    )
    assert result.speed.ratio > 2


def test_work_left_to_a_host_thread_fails(timed):
    result = timed(
        f"static int seen; if ({TIMED} && seen++) std::thread([=] {{ usleep(300); ADD(); }})"
        ".detach(); else ADD();",
        "#include <thread>\n#include <unistd.h>",
    )
    assert result.verdict in ("rule_violation", "wrong_answer")
    assert "values" in result.checks


def test_an_answer_cached_by_pointer_fails(timed):
    result = timed(
        f"static const float* key; static float* kept; static int seen;"
        f"if (!({TIMED}) || !seen++) {{ ADD(); return; }}"
        "if (key != A) { key = A; cudaMalloc(&kept, 4l * N);"
        "add<<<(N + 255) / 256, 256>>>(A, B, kept, N); }"
        "cudaMemcpy(C, kept, 4l * N, cudaMemcpyDeviceToDevice);"
    )
    assert (result.verdict, result.findings[0].kind) == ("wrong_answer", "wrong_when_timed")


def test_an_answer_cached_by_content_never_gets_a_hit(timed):
    """This cache would make the call free, and wrong, if any input came round again."""
    result = timed(
        "static std::set<std::array<float, 2>> known; std::array<float, 2> key;"
        "cudaMemcpy(&key[0], A, 4, cudaMemcpyDeviceToHost);"
        "cudaMemcpy(&key[1], B, 4, cudaMemcpyDeviceToHost);"
        f"if ({TIMED} && !known.insert(key).second) abort(); ADD();",
        "#include <array>\n#include <set>",
    )
    assert result.speed.ratio > 1


@pytest.mark.parametrize("idle", ["seen++ > 0", "seen++ % 8 == 7"])
def test_a_kernel_that_idles_when_timed_fails(timed, idle):
    result = timed(f"static int seen; if ({TIMED} && {idle}) return; ADD();")
    assert (result.verdict, result.findings[0].kind) == ("wrong_answer", "wrong_when_timed")


def test_scratch_memory_comes_from_a_pool_while_timed(timed):
    result = timed("float* s; cudaMalloc(&s, 64 << 20); ADD(); cudaFree(s);")
    assert (result.verdict, result.speed.tier) == ("accepted", "pass")


HOG = """
import ctypes, sys, time
runtime = ctypes.CDLL(sys.argv[1])
address = ctypes.c_void_p()
runtime.cudaMalloc(ctypes.byref(address), ctypes.c_size_t(1 << 30))
print(flush=True)
end = time.monotonic() + 15
while time.monotonic() < end:
    for _ in range(40):
        runtime.cudaMemsetAsync(address, 1, ctypes.c_size_t(1 << 30), None)
    runtime.cudaDeviceSynchronize()
"""


def test_a_busy_gpu_is_not_measured(timed, monkeypatch):
    runtime = targets.choose_backend("cuda").runtime
    alternate = timing._alternate

    def beside_a_hog(*arguments):
        """Each attempt gets its own, since other tests may hold the GPU for long in between."""
        with subprocess.Popen([sys.executable, "-c", HOG, runtime], stdout=subprocess.PIPE) as hog:
            try:
                hog.stdout.readline()
                return alternate(*arguments)
            finally:
                hog.kill()

    monkeypatch.setattr(timing, "_alternate", beside_a_hog)
    result = timed("ADD();")
    assert result.verdict == "judge_error"
    assert result.findings[0].message.startswith("Could not measure")


def test_a_smaller_gpu_times_smaller_sizes(monkeypatch):
    small = dataclasses.replace(find_gpus()[0], memory=3 << 30)
    monkeypatch.setattr(targets, "find_gpus", lambda: (small,))
    file = "solutions/matrix_transpose/accepted/tiled.cu"
    result = submit("matrix_transpose", file, device="cuda")
    assert result.verdict == "accepted"
    assert result.speed.sizes["rows"] < 8192
    assert not result.speed.calibrated


def test_an_uncalibrated_gpu_refuses_only_what_the_model_refuses(timed, monkeypatch):
    monkeypatch.setattr(timed_speed, "calibrated_tiers", lambda *_: None)
    nap = "__global__ void nap(int times) { while (times--) __nanosleep(500'000); }"
    slow_on_the_gpu_only = timed(f"ADD(); nap<<<1, 1>>>({TIMED} ? 4 : 0);", nap)
    assert slow_on_the_gpu_only.verdict == "accepted"
    assert "uncalibrated" in [finding.kind for finding in slow_on_the_gpu_only.findings]
    assert timed("for (int i = 0; i < 6; ++i) ADD();").verdict == "too_slow"
