// Wrong: the grid is capped at 4096 blocks of 1024 threads, and the kernel has no stride loop.
__global__ void order_pair(float* data, int N, int partner_bits) {
    int low = blockIdx.x * 1024 + threadIdx.x, high = low ^ partner_bits;
    if (low < high && high < N && data[high] < data[low]) {
        float smaller = data[high];
        data[high] = data[low];
        data[low] = smaller;
    }
}

extern "C" void solve(float* data, int N) {
    int blocks = min((N + 1023) / 1024, 4096);
    for (int size = 2; size / 2 < N; size *= 2) {
        for (int step = size; step > 1; step /= 2)
            order_pair<<<blocks, 1024>>>(data, N, step == size ? size - 1 : step / 2);
    }
}
