import pytest

from judge.grading.single import run_once
from judge.learning.values import typed_case
from judge.problem.catalogue import find_problem
from judge.toolchain.python import missing_extra
from judge.toolchain.source import Source
from tests.fake_backend import Adder, FakeLanguage, FakeWorker

INVERT = """\
import torch
import triton
import triton.language as tl

@triton.jit
def invert(image, count, BLOCK: tl.constexpr):
    i = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    colour = (i < count) & (i % 4 < 3)
    tl.store(image + i, 255 - tl.load(image + i, mask=colour), mask=colour)

def solve(image, width, height):
    count = len(image)
    block = min(65536, triton.next_power_of_2(count))
    invert[(triton.cdiv(count, block),)](image, count, BLOCK=block)
"""


class WrongFrom(Adder):
    def __init__(self, size):
        self.size = size

    def solve(self, A, B, C, N):
        C[:] = A + B + (self.size <= N)


@pytest.mark.parametrize(
    ("allowed", "shaped", "flat", "fails_at"),
    [
        (True, WrongFrom(1), Adder(), None),
        (True, Adder(), WrongFrom(1), None),
        (True, WrongFrom(1), WrongFrom(30), 30),
        (True, WrongFrom(30), WrongFrom(1), 30),
        (False, WrongFrom(1), Adder(), 1),
    ],
)
def test_the_layout_that_gets_further_counts(machine, monkeypatch, allowed, shaped, flat, fails_at):
    def load(worker, message):
        worker.program = flat if message.flat else shaped

    monkeypatch.setattr(FakeLanguage, "name", "triton")
    monkeypatch.setattr(FakeWorker, "_load", load)
    machine.edit_problem("\narrays:", f"\nflat_tensors: {str(allowed).lower()}\narrays:")
    example = machine.judge(shaped, speed=False).counterexample
    assert (example and example.sizes["N"]) == fails_at


@pytest.mark.skipif(bool(missing_extra("triton")), reason="needs the extra triton")
def test_a_file_written_for_flat_tensors_runs(tmp_path):
    (file := tmp_path / "solution.py").write_text(INVERT)
    case = typed_case(find_problem("color_inversion"), [])
    assert run_once(case, Source.load(file), "sim").verdict == "accepted"
