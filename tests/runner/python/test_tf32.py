"""Triton can compile for a GPU that is not there."""

import runpy
from pathlib import Path

import pytest

from judge.runner.worker.python.tf32 import tf32_remarks

SOLUTIONS = Path(__file__).parents[3] / "solutions/matrix_multiplication"
ROUNDS = SOLUTIONS / "wrong_answer/triton_tf32.py"


@pytest.mark.filterwarnings("ignore:TRITON_DEFAULT_FP_FUSION")
@pytest.mark.parametrize(
    ("file", "pointer", "architecture", "said"),
    [
        (ROUNDS, "*fp32", 90, True),
        (ROUNDS, "*fp32", 75, False),
        (ROUNDS, "*fp16", 80, False),
        (SOLUTIONS / "accepted/triton_tiles.py", "*fp32", 90, False),
    ],
)
def test_only_a_dot_that_rounds_is_named(tmp_path, monkeypatch, file, pointer, architecture, said):
    triton = pytest.importorskip("triton")
    pytest.importorskip("torch")
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    kernel = runpy.run_path(str(file))["multiply"]
    kernel = kernel if isinstance(kernel, triton.JITFunction) else kernel.fn
    types = dict(
        zip(kernel.arg_names, [pointer] * 3 + ["i32"] * 3 + ["constexpr"] * 2, strict=True)
    )
    source = triton.compiler.ASTSource(kernel, types, {"TILE": 16, "DEPTH": 16})
    target = triton.backends.compiler.GPUTarget("cuda", architecture, 32)
    remarks = tf32_remarks(triton.compile(source, target=target).asm, str(file))
    quoted = [file.read_text().splitlines()[remark.line - 1].strip() for remark in remarks]
    assert quoted == (["total = tl.dot(a, b, total)"] if said else [])
