"""MUSA files where there is no SDK: nvcc compiles them through the judge's headers."""

import pytest

from judge import UsageError, Verdict
from tests.support import submit

# The scratch array has a slot for each warp that the GPU reports, but shuffles act on 32 lanes.
SCRATCH_FROM_THE_PROPERTY = """\
#include <musa_runtime.h>
__global__ void sum(const float* input, float* output, int N) {
    extern __shared__ float partial[];
    int i = blockIdx.x * 256 + threadIdx.x;
    float value = i < N ? input[i] : 0;
    for (int d = 16; d; d /= 2) value += __shfl_down_sync(0xffffffff, value, d, 32);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = value;
    __syncthreads();
    if (threadIdx.x < 8) atomicAdd(output, partial[threadIdx.x]);
}
extern "C" void solve(const float* input, float* output, int N) {
    musaDeviceProp gpu;
    musaGetDeviceProperties(&gpu, 0);
    sum<<<(N + 255) / 256, 256, 256 / gpu.warpSize * sizeof(float)>>>(input, output, N);
}
"""


def tile(floats):
    return (
        f"__global__ void big(float* C, int N) {{ __shared__ float s[{floats}]; "
        "s[N] = 1; __syncthreads(); *C = s[threadIdx.x]; }"
    )


@pytest.fixture
def judge_musa(vector_add_file, small_problem):
    def run(body="ADD();", before="", **options):
        file = vector_add_file(body, before, name="solution.mu")
        return submit(small_problem, file, device="sim", speed=False, seed=1, **options)

    return run


def test_a_file_with_main_and_a_header_elsewhere_runs_and_is_warned(judge_musa, tmp_path):
    (tmp_path / "include").mkdir()
    (tmp_path / "include/shared.h").write_text(
        "#include <musa_runtime.h>\n#if !defined(__MUSACC__)\n#error not MUSA\n#endif\n"
        f"int main() {{ return musaDeviceSynchronize(); }}\n{tile(8192)}\n"
        '__device__ void idle() {\n#if __CUDA_ARCH__ > 700\nasm("membar.gl;");\n#endif\n}\n'
    )
    body = "ADD(); cudaDeviceSynchronize();"
    result = judge_musa(body, '#include "shared.h"', include=[tmp_path / "include"])
    assert result.verdict is Verdict.ACCEPTED
    assert {(f.kind, f.line) for f in result.findings} == {
        ("cuda_name", 8),
        ("arch_guard", 8),
        ("inline_ptx", 9),
        ("shared_memory", None),
        ("mcc_not_run", None),
    }


def test_scratch_sized_from_the_warp_property_fails_on_an_s4000_alone(tmp_path, command):
    file = tmp_path / "solution.mu"
    file.write_text(SCRATCH_FROM_THE_PROPERTY)
    finished = command("test", "reduction", file, "--musa-card", "S4000", "--seed", 1)
    assert finished.returncode == 1
    assert "memory error" in finished.stdout
    assert "as an MTT S4000" in finished.stdout
    assert "--musa-card s4000 --seed 1" in finished.stdout
    result = submit("reduction", file, musa_card="s5000", seed=1, speed=False)
    assert result.verdict is Verdict.ACCEPTED
    assert "warp_size" in [finding.kind for finding in result.findings]


@pytest.mark.parametrize(
    ("before", "gpu", "verdict"),
    [
        (tile(8192), "s80", Verdict.COMPILE_ERROR),
        (tile(16384), "s4000", Verdict.UNSUPPORTED),  # the GPU has room, but nvcc allows 48 KiB
        ("#include <mublas.h>", None, Verdict.UNSUPPORTED),
        ("#include <musa_runtmie.h>", None, Verdict.COMPILE_ERROR),
    ],
)
def test_only_the_learners_own_errors_are_compile_errors(judge_musa, before, gpu, verdict):
    assert judge_musa(before=before, musa_card=gpu).verdict is verdict


def test_messages_use_musas_names(judge_musa):
    result = judge_musa("C[0] = 1;")
    assert result.verdict is Verdict.MEMORY_ERROR
    assert "musaMemcpy" in result.findings[0].advice


@pytest.mark.parametrize(("device", "gpu"), [("cuda", "s80"), ("sim", "s9000")])
def test_a_gpu_that_cannot_be_imitated_is_bad_usage(device, gpu):
    with pytest.raises(UsageError):
        submit("vector_add", device=device, musa_card=gpu)
