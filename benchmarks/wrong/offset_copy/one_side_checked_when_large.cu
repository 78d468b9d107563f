// Wrong for N >= 2^22 when input_offset is a multiple of 4 and output_offset is not: only the
// alignment of the input is checked, so the float4 stores are misaligned.
#include <cuda_runtime.h>

template <typename T>
__global__ void copy(const T* from, T* to, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) to[i] = from[i];
}

extern "C" void solve(const float* input, float* output, int N, int input_offset,
                      int output_offset) {
    input += input_offset;
    output += output_offset;
    int packs = N >= 1 << 22 && input_offset % 4 == 0 ? N / 4 : 0, rest = N - 4 * packs;
    if (packs)
        copy<<<(packs + 255) / 256, 256>>>(reinterpret_cast<const float4*>(input),
                                           reinterpret_cast<float4*>(output), packs);
    if (rest) copy<<<(rest + 255) / 256, 256>>>(input + 4 * packs, output + 4 * packs, rest);
}
