"""Which builds Triton makes. It compiles for a GPU that is not there."""

import types

import pytest

triton = pytest.importorskip("triton")
torch = pytest.importorskip("torch")
tl = triton.language


def scale(A, N):
    tl.store(A, N)


@pytest.fixture
def variants(tmp_path, monkeypatch):
    from judge.runner.worker.python.triton_compiling import Variants

    target = triton.backends.compiler.GPUTarget("cuda", 80, 32)
    driver = types.SimpleNamespace(
        get_current_target=lambda: target,
        get_current_device=lambda: 0,
        get_current_stream=lambda _: 0,
    )
    monkeypatch.setenv("TRITON_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(triton.runtime.driver, "_active", driver)
    monkeypatch.setattr(triton.JITFunction, "create_binder", triton.JITFunction.create_binder)
    return Variants()


@pytest.mark.filterwarnings("ignore:TRITON_DEFAULT_FP_FUSION")
def test_multiples_of_16_share_a_build_and_1_does_not(variants):
    kernel, array = triton.jit(scale), torch.zeros(4)

    def build(size):
        return kernel.warmup(array, size, grid=(1,))

    variants.shared = True
    assert build(5) is build(32) is not build(1)
    variants.shared = False
    assert build(5) is not build(32)


@pytest.mark.filterwarnings("ignore:TRITON_DEFAULT_FP_FUSION")
def test_a_kernel_that_fails_without_the_hint_gets_it(variants):
    kernel, array = triton.jit(scale), torch.zeros(4)
    plain = kernel.warmup(array, 5, grid=(1,))

    def start():
        if (built := kernel.warmup(array, 32, grid=(1,))) is plain:
            raise ValueError
        return built

    variants.shared = True
    assert variants.run(kernel, start) is not plain


def fill(A, SIDE: tl.constexpr):
    at = tl.arange(0, SIDE)[:, None] * SIDE + tl.arange(0, SIDE)[None, :]
    tl.store(A + at, at)


def test_a_huge_block_is_refused_before_it_is_lowered(variants, monkeypatch):
    from judge.runner.worker.python import triton_compiling as compiling

    backend = compiling.CUDABackend
    monkeypatch.setattr(backend, "make_ttgir", staticmethod(backend.make_ttgir))
    compiling.refuse_huge_blocks()
    kernel = triton.JITFunction(fill)
    assert "st.global" in kernel.warmup(torch.int32, 16, grid=(1,)).asm["ptx"]
    with pytest.raises(compiling.HugeBlockError) as refused:
        kernel.warmup(torch.int32, 1024, grid=(1,))
    assert (refused.value.required, refused.value.limit) == (2**20, 2**19)
