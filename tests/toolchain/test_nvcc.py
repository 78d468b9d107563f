import pytest

from judge import JudgeError
from judge.toolchain import nvcc
from judge.toolchain.diagnostics import Diagnostic, parse_diagnostics
from judge.toolchain.nvcc import GpuNeeds, find_toolkit


def test_a_system_toolkit_that_cannot_compile_is_skipped(tmp_path, monkeypatch):
    monkeypatch.delenv("JUDGE_NVCC", raising=False)
    working = find_toolkit()
    broken = tmp_path / "bin/nvcc"
    broken.parent.mkdir()
    broken.write_text(
        '#!/bin/sh\necho "release 12.0, V12.0.1"\n[ "$1" = --version ] && exit\n'
        'echo "error: unsupported GNU version"; exit 1\n'
    )
    broken.chmod(0o755)
    monkeypatch.setenv("CUDA_HOME", str(tmp_path))
    assert find_toolkit() == working
    monkeypatch.setenv("JUDGE_NVCC", str(broken))
    with pytest.raises(JudgeError, match="unsupported GNU version"):
        find_toolkit()


@pytest.mark.parametrize(
    ("printed", "said"),
    [
        ("sh: 1: cicc: not found", "cicc: not found.$"),
        ("x.h:1:2: error: #error -- gcc versions later than 15 are not supported!", "15 or.*CXX"),
        ('m.h(2): error: exception specification is incompatible with "rsqrt"', "glibc.*13.2"),
    ],
)
def test_a_broken_toolkit_is_explained(tmp_path, monkeypatch, printed, said):
    (broken := tmp_path / "nvcc").write_text(
        '#!/bin/sh\necho "release 13.0, V13.0.1"\n[ "$1" = --version ] && exit\n'
        f"echo '#$ cudafe++ --display_error_number'; echo '{printed}'; echo '# --error 0x1 --'\n"
        "exit 1\n"
    )
    broken.chmod(0o755)
    monkeypatch.setenv("JUDGE_NVCC", str(broken))
    with pytest.raises(JudgeError, match=said):
        find_toolkit()


def test_no_toolkit_says_what_to_install(monkeypatch):
    monkeypatch.setattr(nvcc, "_candidates", lambda: iter(()))
    with pytest.raises(JudgeError, match="pip install"):
        find_toolkit()


@pytest.mark.parametrize(
    ("gpu", "said"),
    [
        (GpuNeeds(80, 11080), r"only CUDA 11.*newer NVIDIA driver\.$"),
        (GpuNeeds(30, 11040), "too old.*every toolkit"),
        (GpuNeeds(990, 99000), "newer CUDA"),
    ],
)
def test_a_toolkit_must_suit_the_gpu(gpu, said):
    with pytest.raises(JudgeError, match=said):
        find_toolkit(gpu)


def test_an_error_in_a_library_is_placed_at_the_line_that_led_to_it():
    output = (
        '/cuda/include/cub/block.cuh(90): error: no operator "+" matches these operands\n'
        "          detected during:\n"
        '            instantiation of "T f(T)" at line 7 of /cuda/include/cub/reduce.cuh\n'
        '            instantiation of "T g(T)" at line 12 of solution.cu\n\n'
        "/cuda/include/other.h(3): warning #20-D: not the learner's\n"
    )
    message = 'no operator "+" matches these operands (in block.cuh)'
    assert parse_diagnostics(output, ["solution.cu"]) == [
        Diagnostic("error", message, "solution.cu", 12)
    ]
