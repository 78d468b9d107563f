// If both sides have the same misalignment, the middle can be moved 16 bytes at a time, which needs
// a quarter of the instructions.
#include <cuda_runtime.h>

template <class T>
__global__ void copy(const T* source, T* target, int N) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) target[i] = source[i];
}

template <class T>
void launch(const float* source, float* target, int count) {
    if (count == 0) return;
    copy<<<(count + 255) / 256, 256>>>(reinterpret_cast<const T*>(source),
                                       reinterpret_cast<T*>(target), count);
}

extern "C" void solve(const float* input, float* output, int N, int input_offset,
                      int output_offset) {
    input += input_offset;
    output += output_offset;
    const bool alike = input_offset % 4 == output_offset % 4;
    const int head = alike ? min(N, (4 - input_offset % 4) % 4) : N;
    const int quads = (N - head) / 4, tail = head + 4 * quads;
    launch<float>(input, output, head);
    launch<float4>(input + head, output + head, quads);
    launch<float>(input + tail, output + tail, N - tail);
}
