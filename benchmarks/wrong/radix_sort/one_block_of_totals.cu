// Wrong: one block of 1024 threads scans the tiles' totals, four each, so 4096 tiles is the most.
constexpr int TILE = 1024;

__device__ int scan_in_block(int mine) {
    __shared__ int warp_sums[32];
    int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (int step = 1; step < 32; step *= 2) {
        int below = __shfl_up_sync(~0u, mine, step);
        if (lane >= step) mine += below;
    }
    if (lane == 31) warp_sums[warp] = mine;
    __syncthreads();
    return mine + __reduce_add_sync(~0u, lane < warp ? warp_sums[lane] : 0);
}

__global__ void count_ones(const unsigned* keys, int* totals, int N, int bit) {
    int i = blockIdx.x * TILE + threadIdx.x;
    int ones = __syncthreads_count(i < N && keys[i] >> bit & 1);
    if (threadIdx.x == 0) totals[blockIdx.x] = ones;
}

__global__ void scan_totals(int* totals, int tiles) {
    int first = 4 * threadIdx.x, end = min(first + 4, tiles), sum = 0;
    for (int i = first; i < end; ++i) sum += totals[i];
    sum = scan_in_block(sum) - sum;
    for (int i = first; i < end; ++i) totals[i] = sum += totals[i];
}

__global__ void move(const unsigned* keys, const int* totals, unsigned* moved, int N, int bit) {
    int i = blockIdx.x * TILE + threadIdx.x, one = i < N && keys[i] >> bit & 1;
    int before = scan_in_block(one) - one + (blockIdx.x ? totals[blockIdx.x - 1] : 0);
    if (i < N) moved[min(one ? N - totals[gridDim.x - 1] + before : i - before, N - 1)] = keys[i];
}

extern "C" void solve(const unsigned int* input, unsigned int* output, int N) {
    int tiles = (N + TILE - 1) / TILE, *totals;
    unsigned* spare;
    cudaMalloc(&totals, 4 * tiles);
    cudaMalloc(&spare, 4ul * N);
    for (int bit = 0; bit < 32; ++bit) {
        const unsigned* keys = bit % 2 ? spare : bit ? output : input;
        count_ones<<<tiles, TILE>>>(keys, totals, N, bit);
        scan_totals<<<1, 1024>>>(totals, tiles);
        move<<<tiles, TILE>>>(keys, totals, bit % 2 ? output : spare, N, bit);
    }
    cudaFree(totals);
    cudaFree(spare);
}
