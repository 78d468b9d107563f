# A program computes one block of outputs, a tap at a time. The windows of neighbouring taps
# overlap, so nearly every load is served by the L1 cache. With 32 warps each output has a thread
# of its own, so a warp loads neighbouring inputs.
import torch
import triton
import triton.language as tl


@triton.jit
def convolve(input, kernel, output, output_size, kernel_size, BLOCK: tl.constexpr):
    offsets = tl.program_id(0) * BLOCK + tl.arange(0, BLOCK)
    inside = offsets < output_size
    total = tl.zeros((BLOCK,), dtype=tl.float32)
    for tap in tl.range(kernel_size, loop_unroll_factor=8):
        total += tl.load(input + offsets + tap, mask=inside) * tl.load(kernel + tap)
    tl.store(output + offsets, total, mask=inside)


def solve(
    input: torch.Tensor,
    kernel: torch.Tensor,
    output: torch.Tensor,
    input_size: int,
    kernel_size: int,
):
    output_size = input_size - kernel_size + 1
    grid = (triton.cdiv(output_size, 1024),)
    convolve[grid](input, kernel, output, output_size, kernel_size, BLOCK=1024, num_warps=32)
