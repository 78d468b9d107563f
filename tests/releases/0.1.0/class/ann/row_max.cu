__global__ void row_max(const float* input, float* output, int cols) {
    const float* row = input + (size_t)blockIdx.x * cols;
    float best = row[0];
    for (int i = threadIdx.x; i < cols; i += 32) best = fmaxf(best, row[i]);
    for (int step = 16; step; step /= 2) best = fmaxf(best, __shfl_xor_sync(~0u, best, step));
    if (threadIdx.x == 0) output[blockIdx.x] = best;
}

extern "C" void solve(const float* input, float* output, int rows, int cols) {
    row_max<<<rows, 32>>>(input, output, cols);
}
