import pytest

from judge.grading.compile.hints import hint_for
from judge.result.wording import word


@pytest.mark.parametrize(
    ("message", "code", "said"),
    [
        ('identifier "threadidx" is undefined', "", "Did you mean threadIdx?"),
        ('identifier "syncthreads" is undefined', "", "Did you mean __syncthreads?"),
        ('identifier "printf" is undefined', "", "#include <cstdio>"),
        ('identifier "threads" is undefined', "", None),
        ('identifier "blockId" is undefined', "", "Did you mean blockIdx?"),
        ('expected a ";"', "k<<<1, 1>>>(x)\n\n}", "end of line 1?"),
        ('expected a ";"', "if (i < n)\nx = 1 y", None),
        ('expected a ";"', "x = 1;\ny = 2 z", None),
        ("unrecognized token", "\x1b[0mx = 1;", "control character (U+001B)"),
        ("a __global__ function call must be configured", "k(x);", "<<<blocks, threads>>>"),
    ],
)
def test_a_mistake_is_named_only_where_the_signs_fit(message, code, said):
    hint = hint_for(message, code, code.count("\n") + 1)
    assert said in word(hint["phrase"], hint)[0] if said else hint is None
