// Four histograms find the kth largest value, one byte at a time. One more pass collects the values
// above it. Each pass only reads the input, and at most k values are sorted.
#include <cuda_runtime.h>
#include <math.h>

constexpr int BLOCK = 256;
constexpr int TILE = 1024;
constexpr int DIGITS = 256;
constexpr int EACH = 16;
static_assert(BLOCK == DIGITS, "each thread looks after one digit");

struct Search {
    unsigned prefix;  // the bytes of the kth largest key that are known so far
    int above;        // how many keys are larger than every key with that prefix
    int gathered;
    int counts[DIGITS];
};

// Unsigned keys that sort like the floats. Negative floats are reversed, and come first.
__device__ unsigned key_of(float value) {
    unsigned bits = __float_as_uint(value);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

__device__ float value_of(unsigned key) {
    return __uint_as_float(key >> 31 ? key ^ 1u << 31 : ~key);
}

// Calls `visit` on this thread's values. It starts all the loads before waiting for any.
template <typename Visit>
__device__ void for_each_key(const float* input, int N, Visit visit) {
    int first = blockIdx.x * BLOCK * EACH + threadIdx.x;
    float values[EACH];
#pragma unroll
    for (int r = 0; r < EACH; ++r) values[r] = first + r * BLOCK < N ? input[first + r * BLOCK] : 0;
#pragma unroll
    for (int r = 0; r < EACH; ++r) {
        if (first + r * BLOCK < N) visit(key_of(values[r]));
    }
}

__global__ void count_digits(const float* input, Search* search, int N, int shift) {
    __shared__ int tally[DIGITS];
    tally[threadIdx.x] = 0;
    __syncthreads();
    unsigned prefix = search->prefix, known = ~255u << shift;
    for_each_key(input, N, [&](unsigned key) {
        if ((key & known) == prefix) atomicAdd(&tally[key >> shift & 255], 1);
    });
    __syncthreads();
    if (tally[threadIdx.x]) atomicAdd(&search->counts[threadIdx.x], tally[threadIdx.x]);
}

__global__ void choose_digit(Search* search, int k, int shift) {
    __shared__ int counts[DIGITS];
    int digit = threadIdx.x, above = search->above;
    counts[digit] = search->counts[digit];
    search->counts[digit] = 0;
    __syncthreads();
#pragma unroll 32
    for (int other = 0; other < DIGITS; ++other) above += other > digit ? counts[other] : 0;
    if (above < k && above + counts[digit] >= k) {
        search->prefix |= threadIdx.x << shift;
        search->above = above;
    }
}

__global__ void gather(const float* input, Search* search, float* output, int N) {
    unsigned kth = search->prefix;
    for_each_key(input, N, [&](unsigned key) {
        if (key > kth) output[atomicAdd(&search->gathered, 1)] = value_of(key);
    });
}

// The lower index of the nth pair, where a pair's indices differ in the bit `stride`.
__device__ int lower_of(int n, int stride) { return 2 * n - (n & (stride - 1)); }

// One step of a bitonic network in shared memory: compares element i with element i ^ mask.
__device__ void step(float* tile, int stride, int mask) {
#pragma unroll
    for (int pass = 0; pass < TILE / 2 / BLOCK; ++pass) {
        int i = lower_of(pass * BLOCK + threadIdx.x, stride), j = i ^ mask;
        float a = tile[i], b = tile[j];
        tile[i] = fmaxf(a, b);
        tile[j] = fminf(a, b);
    }
    __syncthreads();
}

__device__ void sort_tile(float* tile) {
    for (int run = 1; run < TILE; run *= 2) {
        step(tile, run, 2 * run - 1);
        for (int stride = run / 2; stride > 0; stride /= 2) step(tile, stride, stride);
    }
}

// Copies of the kth value fill the remaining places.
__global__ void finish(const Search* search, float* output, int k) {
    __shared__ float tile[TILE];
    for (int at = threadIdx.x; at < TILE; at += BLOCK)
        tile[at] = at < search->above ? output[at] : value_of(search->prefix);
    __syncthreads();
    sort_tile(tile);
    for (int at = threadIdx.x; at < k; at += BLOCK) output[at] = tile[at];
}

extern "C" void solve(const float* input, float* output, int N, int k) {
    Search* search;
    cudaMalloc(&search, sizeof(Search));
    cudaMemset(search, 0, sizeof(Search));
    int blocks = (N + BLOCK * EACH - 1) / (BLOCK * EACH);
    for (int shift = 24; shift >= 0; shift -= 8) {
        count_digits<<<blocks, BLOCK>>>(input, search, N, shift);
        choose_digit<<<1, DIGITS>>>(search, k, shift);
    }
    gather<<<blocks, BLOCK>>>(input, search, output, N);
    finish<<<1, BLOCK>>>(search, output, k);
    cudaFree(search);
}
