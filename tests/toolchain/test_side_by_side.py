"""Running nvcc's steps side by side must change nothing but the time."""

import pytest

from judge.toolchain import attempt
from judge.toolchain.build import compile_source
from judge.toolchain.nvcc import find_toolkit
from judge.toolchain.side_by_side import USE_NVCC
from judge.toolchain.source import Source

SOLVE = 'extern "C" void solve(float* x) { k<<<1, 1>>>(x); }\n'
KERNELS = {
    "right": "static __global__ void k(float* x) { int unused; *x = 1; }",
    "host error": "__global__ void k(float* x) { *x = missing; }",
    "device error": "void host(); __global__ void k(float* x) { host(); }",
    "ptxas error": "__global__ void k(float* x) { __shared__ float s[99999]; *x = s[int(*x)]; }",
}


@pytest.mark.parametrize("name", KERNELS)
def test_the_build_is_the_same_as_nvccs(tmp_path, monkeypatch, name):
    (file := tmp_path / "solution.cu").write_text(f"{KERNELS[name]}\n{SOLVE}")
    runs, run_tool = [], attempt.run_tool

    def noted(command, **options):
        run = run_tool(command, **options)
        runs.append((command[0], run.status))
        return run

    def facts(define):  # the define only keeps the two builds apart in the cache
        build = compile_source(Source.load(file), find_toolkit(), 80, defines=[define])
        return build.succeeded, build.diagnostics, build.symbols, list(build.kernels.values())

    monkeypatch.setattr(attempt, "run_tool", noted)
    quick = facts(f"QUICK_{abs(hash(tmp_path))}")
    if runs[0][0] != "/bin/sh":
        pytest.skip("this nvcc has other steps")
    assert runs[0][1] == {"right": 0, "host error": 1}.get(name, USE_NVCC)
    monkeypatch.setattr(attempt, "side_by_side", lambda *_: None)
    assert quick == facts("PLAIN")
    assert quick[0] is (name == "right")
    assert quick[1]
