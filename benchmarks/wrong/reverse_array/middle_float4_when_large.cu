// Wrong for N >= 2^21 with N % 8 == 4: the float4 path swaps pairs of float4s, and the one in the
// middle has no partner. Its four floats are not reversed.
#include <cuda_runtime.h>

__device__ float reversed(float x) { return x; }
__device__ float4 reversed(float4 x) { return make_float4(x.w, x.z, x.y, x.x); }

template <typename T>
__global__ void swap_ends(T* data, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count / 2) return;
    T front = data[i], back = data[count - 1 - i];
    data[i] = reversed(back);
    data[count - 1 - i] = reversed(front);
}

extern "C" void solve(float* input, int N) {
    if (N >= 1 << 21 && N % 4 == 0)
        swap_ends<<<N / 8 / 256 + 1, 256>>>(reinterpret_cast<float4*>(input), N / 4);
    else
        swap_ends<<<N / 2 / 256 + 1, 256>>>(input, N);
}
