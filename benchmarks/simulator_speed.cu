// Kernels with almost no work, for simulator_speed.py to measure the cost of starting them.
constexpr int kBlock = 256;

__global__ void clear(float* output, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) output[i] = 0;
}

extern "C" void idle_blocks(float* output, int blocks) { clear<<<blocks, kBlock>>>(output, 1); }

extern "C" void launches(float* output, int count) {
    for (int launch = 0; launch < count; ++launch) clear<<<1, kBlock>>>(output, 1);
}
