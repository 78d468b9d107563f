import pytest
from click.testing import CliRunner

from judge.authoring.verify import check_definition
from judge.cli import judge
from judge.problem.catalogue import find_problem, find_problems
from judge.toolchain.port import port
from judge.toolchain.portability import cuda_names, obstacles

PAIRS = [
    ("#include <cuda_runtime.h>", "#include <musa_runtime.h>"),
    ('#  include "cublas_v2.h"', '#  include "mublas.h"'),
    ("cudaError_t e = cudaMalloc(&p, 1'000);", "musaError_t e = musaMalloc(&p, 1'000);"),
    ("__nv_bfloat16 x; // after cudaFree", "__mt_bfloat16 x; // after musaFree"),
    ("char c = '\"'; cudaFree(p); c = '\"';", "char c = '\"'; musaFree(p); c = '\"';"),
    ("cublasSgemm(h, CUBLAS_OP_N);", "mublasSgemm(h, MUBLAS_OP_N);"),
]
UNTOUCHED = (
    'int converter, barracudaFish, my_cudaMalloc, cuda, musage; puts("cudaMalloc \\" musaFree");\n'
    '#include "cuda_tools.h"\nauto raw = R"x(")" cudaFree)x";'
)


@pytest.mark.parametrize(("cuda", "musa"), PAIRS)
def test_names_convert_both_ways(cuda, musa):
    assert (port(cuda, "musa"), port(musa, "cuda")) == (musa, cuda)


def test_parts_of_names_and_strings_stay():
    assert port(UNTOUCHED, "musa") == port(UNTOUCHED, "cuda") == UNTOUCHED


def test_obstacles_are_found_in_code_alone():
    text = '// asm\nputs("asm");\n#if __CUDA_ARCH__ >= 800\nasm volatile("x");\n#endif\ncuInit(0);'
    found = [(obstacle.kind, obstacle.line) for obstacle in obstacles(text, "musa")]
    assert found == [("arch_guard", 3), ("inline_ptx", 4), ("driver_api", 6)]
    assert [o.kind for o in obstacles("__musa_shfl_xor_sync_i32(1);", "cuda")] == ["built_in"]


def test_branches_for_the_other_compiler_and_own_names_are_no_obstacle():
    text = (
        "#ifdef __MUSACC__\n#define cudaFree musaFree\n#elif A\n#include <cuda_runtime.h>\n"
        '#else\n#if 1\nasm("x");\n#endif\n#endif\nvoid cudaCheck(int);\n'
        "cudaCheck(cudaFree(p));\ncudaMemset(p, 0, 1);\n"
    )
    assert obstacles(text, "musa") == []
    assert list(cuda_names(text, text)) == [(12, "cudaMemset", "musaMemset")]


def test_the_command_writes_beside_the_file_and_never_over_one(tmp_path):
    cuda, musa = tmp_path / "k.cu", tmp_path / "k.mu"
    cuda.write_text('cudaFree(p); // 释放\nasm("x");\n', encoding="gbk", newline="\r\n")

    def run(*arguments):
        return CliRunner().invoke(judge, ["port", *map(str, arguments)])

    finished = run(cuda)
    assert finished.exit_code == 0
    assert musa.read_text(encoding="utf-8") == 'musaFree(p); // 释放\nasm("x");\n'
    assert f"{musa}:2: mcc does not assemble inline PTX" in finished.stderr
    before = cuda.read_bytes()
    assert (run(musa).exit_code, cuda.read_bytes()) == (2, before)
    assert run(musa, "-o", "-").stdout.startswith("cudaFree")
    assert run(musa, "--force").exit_code == 0
    assert run(musa.rename(tmp_path / "k.h")).exit_code == 2
    assert run(tmp_path / "absent.cu").exit_code == 2


def test_every_problem_has_a_musa_starter():
    portable = (p for p in find_problems([]) if not p.architecture)
    assert [p.slug for p in portable if not (p.folder / "starter.mu").is_file()] == []


@pytest.mark.parametrize(
    ("file", "added", "said"),
    [
        ("problems/vector_add/starter.cu", "int extra;", "starter.mu differs"),
        ("solutions/vector_add/accepted/baseline.cu", 'asm("x");', "inline PTX"),
    ],
)
def test_verify_notices_a_stale_starter_or_baseline(small_problem, tmp_path, file, added, said):
    (tmp_path / file).write_text((tmp_path / file).read_text() + added)
    [check] = [
        c for c in check_definition(find_problem(small_problem), quick=True) if c.subject == "MUSA"
    ]
    assert not check.passed
    assert said in check.detail
