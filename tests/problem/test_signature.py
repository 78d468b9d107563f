import pytest

from judge.problem.signature import Signature
from judge.result.wording import word

TEXT = "cudaError_t solve(float* x, void (*ready)(int, float), cudaStream_t stream)"


def test_it_prints_as_it_was_written():
    assert str(Signature.parse(TEXT)) == f'extern "C" {TEXT}'


@pytest.mark.parametrize(("status", "stream"), [("cudaError", "CU"), ("musaError", "MU")])
def test_handles_match_as_either_compiler_spells_them(status, stream):
    types = ("float*", "void (*)(int, float)", f"{stream}stream_st*")
    assert Signature.parse(TEXT).difference(status, types) is None


@pytest.mark.parametrize(
    ("returns", "types", "said"),
    [
        ("void", ("float*", "void (*)(int, float)", "CUstream_st*"), "must return cudaError_t"),
        ("cudaError", ("float*", "void (*)(int)", "CUstream_st*"), "Argument 2"),
        ("cudaError", ("float*", "void (*)(int, float)", "CUevent_st*"), "is cudaEvent_t"),
    ],
)
def test_a_difference_is_named(returns, types, said):
    found = Signature.parse(TEXT).difference(returns, types)
    assert said in word(found["phrase"], found)[0]
