"""judge exec, as a command."""

import re
import signal
import subprocess
import sys

import pytest

from tests.programs.running import run

COMMAND = [sys.executable, "-m", "judge", "exec"]
PROGRAM = r"""
#include <cstdio>
#include <cstdlib>
#include <string>

__global__ void scale(float* values, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i <= n) values[i] = 2 * i;
}
__global__ void spin(volatile int* flag) { while (!*flag) flag[1] = flag[1] + 1; }

float milliseconds(size_t bytes, bool is_pinned) {
    void *host = malloc(bytes), *device;
    if (is_pinned) cudaMallocHost(&host, bytes);
    cudaMalloc(&device, bytes);
    cudaEvent_t start, end;
    cudaEventCreate(&start), cudaEventCreate(&end);
    cudaEventRecord(start);
    cudaMemcpy(device, host, bytes, cudaMemcpyHostToDevice);
    cudaEventRecord(end), cudaEventSynchronize(end);
    float time;
    cudaEventElapsedTime(&time, start, end);
    return time;
}

int main(int argc, char** argv) {
    std::string what = argv[1];
    float* values;
    cudaMalloc(&values, 4096);
    cudaMemset(values, 0, 4096);
    if (what == "echo") {
        for (int i = 2; i < argc; ++i) printf("[%s]", argv[i]);
        for (int c; (c = getchar()) != EOF;) putchar(c);
        fputs("to stderr", stderr);
    }
    if (what == "copy") {
        FILE *from = fopen(argv[2], "r"), *to = fopen(argv[3], "w");
        if (!from || !to) return 9;
        for (int c; (c = fgetc(from)) != EOF;) fputc(c, to);
    }
    if (what == "scale") scale<<<8, 256>>>(values, atoi(argv[2]));
    if (what == "spin") puts("started"), fflush(stdout), spin<<<1, 1>>>((int*)values);
    if (what == "time") printf("%f %f", milliseconds(1 << 24, false), milliseconds(1 << 24, true));
    cudaDeviceSynchronize();
    return 7;
}
"""


@pytest.fixture
def folder(tmp_path):
    (work := tmp_path / "my work").mkdir()
    (work / "main.cu").write_text(PROGRAM)
    return work


def judge_exec(folder, *words, typed=b""):
    return subprocess.run([*COMMAND, *words], cwd=folder, input=typed, capture_output=True)


def test_arguments_input_output_and_status_are_the_programs_own(folder):
    done = judge_exec(folder, "main.cu", "--", "echo", "--help", "a b", "", typed=b"\xff\0z")
    assert (done.returncode, done.stdout) == (7, b"[--help][a b][]\xff\0z")
    assert done.stderr.startswith(b"to stderr")


def test_it_has_the_files_of_its_folder_and_no_others(folder):
    (folder / "in.txt").write_text("mine")
    (folder.parent / "secret.txt").write_text("secret")
    assert run(folder / "main.cu", folder, "copy", "in.txt", "out.txt").status == 7
    assert (folder / "out.txt").read_text() == "mine"
    assert run(folder / "main.cu", folder, "copy", "../secret.txt", "out.txt").status == 9
    assert run(folder / "main.cu", folder, "copy", "in.txt", "../secret.txt").status == 9
    assert (folder.parent / "secret.txt").read_text() == "secret"


def test_an_error_is_shown_at_its_line_and_gives_status_1(folder):
    assert judge_exec(folder, "main.cu", "--", "scale", "1023").returncode == 7
    done = judge_exec(folder, "main.cu", "--", "scale", "1024")
    assert done.returncode == 1
    assert b"main.cu:8: Thread 0 of block 4 writes element 1024" in done.stderr


def test_a_crash_without_arguments_says_how_to_give_them(folder):
    done = judge_exec(folder, "main.cu")
    assert done.returncode == 1 and b"Put them after --" in done.stderr


def test_ctrl_c_stops_it_and_says_where(folder):
    with subprocess.Popen(
        [*COMMAND, "main.cu", "--", "spin"],
        cwd=folder,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert process.stdout.readline() == b"started\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_a_budget_ends_an_endless_kernel(folder):
    done = judge_exec(folder, "main.cu", "--budget", "100000", "--", "spin")
    assert done.returncode == 1 and b"main.cu:10:" in done.stderr and b"100,000" in done.stderr


def test_events_give_modelled_times_and_say_so(folder):
    done = run(folder / "main.cu", folder, "time")
    pageable, pinned = map(float, done.output.split())
    assert 0.25 < pinned < pageable / 2  # 16 MiB cannot cross PCIe 5 in less
    assert any("modelled" in finding.message for finding in done.findings)


def test_the_profile_lists_kernels_and_copies(folder):
    said = judge_exec(folder, "main.cu", "--profile", "--", "scale", "1000").stderr.decode()
    assert "Modelled time on an H100" in said and "[memset]" in said
    assert re.search(r"1 .* scale +<<<8, 256>>>", said)


def test_musa_files_and_host_files_are_linked(folder):
    (folder / "kernel.mu").write_text(
        '#include <cstdio>\n__global__ void hello() { printf("%d ", threadIdx.x); }\n'
        'void launch() { hello<<<1, 2>>>(); musaDeviceSynchronize(); printf("%d", warpSize); }\n'
    )
    (folder / "app.cpp").write_text("void launch();\nint main() { launch(); }\n")
    done = judge_exec(folder, "app.cpp", "kernel.mu")
    assert (done.returncode, done.stdout, done.stderr) == (0, b"0 1 32", b"")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("#include <torch/extension.h>\nint main() {}", "needs torch/extension.h"),
        ('extern "C" void solve() {}', "no function named main"),
    ],
)
def test_what_cannot_run_is_named(folder, text, said):
    (folder / "main.cu").write_text(text)
    done = run(folder / "main.cu", folder)
    assert done.status == 1 and said in done.faults[0].message


def test_arguments_before_the_dashes_are_explained(folder):
    (folder / "in.txt").touch()
    done = judge_exec(folder, "main.cu", "in.txt")
    assert done.returncode == 2 and b"go after --" in done.stderr


def test_a_timed_wait_is_not_cut_short_by_the_time_spent_simulating(folder):
    (folder / "main.cu").write_text(r"""
#include <chrono>
#include <cstdio>
#include <future>
using namespace std::chrono;
__global__ void work(float* a) { for (int i = 0; i < 4000; ++i) a[threadIdx.x] += i; }
int main() {
    float* a;
    cudaMalloc(&a, 128), cudaMemset(a, 0, 128);
    for (int i = 0; i < 200; ++i) work<<<1, 32>>>(a);
    cudaDeviceSynchronize();
    std::promise<void> never;
    const auto start = steady_clock::now();
    never.get_future().wait_for(20ms);
    printf("%d", steady_clock::now() - start >= 20ms);
}""")
    assert run(folder / "main.cu", folder).output == "1"
