# The input is read twice. The first pass stores a maximum and a sum for each block, and torch
# merges those few numbers. Programs cannot wait for each other, so dividing needs a second launch.
import torch
import triton
import triton.language as tl


@triton.jit
def summarise(input, tops, sums, N, BLOCK: tl.constexpr):
    block = tl.program_id(0)
    offsets = block * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(input + offsets, mask=offsets < N, other=-float("inf"))
    top = tl.max(x)
    tl.store(tops + block, top)
    tl.store(sums + block, tl.sum(tl.exp(x - top)))


@triton.jit
def normalise(input, output, top, total, N, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    x = tl.load(input + offsets, mask=offsets < N)
    tl.store(output + offsets, tl.exp(x - tl.load(top)) / tl.load(total), mask=offsets < N)


def solve(input: torch.Tensor, output: torch.Tensor, N: int):
    blocks = triton.cdiv(N, 4096)
    tops, sums = torch.empty(2, blocks, device=input.device)
    summarise[(blocks,)](input, tops, sums, N, BLOCK=4096)
    top = tops.max()
    total = (sums * torch.exp(tops - top)).sum()
    normalise[(blocks,)](input, output, top, total, N, BLOCK=4096)
