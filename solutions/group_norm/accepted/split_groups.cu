// Each group is cut into chunks with a block each, so a few large groups still fill the GPU. One
// pass finds both sums of a chunk. Accesses are 16 bytes wide if the channels are aligned.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;
constexpr int CHUNK = 8192;

template <int WIDTH>
struct alignas(4 * WIDTH) Pack {
    float at[WIDTH];
};

__device__ float warp_sum(float mine) {
    for (int offset = 16; offset > 0; offset /= 2)
        mine += __shfl_xor_sync(0xffffffff, mine, offset);
    return mine;
}

// Adds up one value from each thread, and gives every thread the result.
__device__ float block_sum(float mine) {
    __shared__ float of_warp[BLOCK / 32];
    int lane = threadIdx.x % 32;
    mine = warp_sum(mine);
    if (lane == 0) of_warp[threadIdx.x / 32] = mine;
    __syncthreads();
    float total = warp_sum(lane < BLOCK / 32 ? of_warp[lane] : 0.0f);
    __syncthreads();  // the next call overwrites it
    return total;
}

// In both kernels, blockIdx.x is the chunk and blockIdx.y counts the groups of all the images.
template <int WIDTH>
__global__ void sum_chunks(const float* __restrict__ X, float2* __restrict__ sums, int length) {
    X += blockIdx.y * length;
    int first = blockIdx.x * CHUNK, end = min(first + CHUNK, length);
    float sum = 0.0f, squares = 0.0f;
#pragma unroll 4
    for (int i = first + threadIdx.x * WIDTH; i < end; i += BLOCK * WIDTH) {
        Pack<WIDTH> x = *reinterpret_cast<const Pack<WIDTH>*>(X + i);
        for (float value : x.at) {
            sum += value;
            squares += value * value;
        }
    }
    sum = block_sum(sum);
    squares = block_sum(squares);
    if (threadIdx.x == 0) sums[blockIdx.y * gridDim.x + blockIdx.x] = make_float2(sum, squares);
}

template <int WIDTH>
__global__ void normalize_chunks(const float* __restrict__ X, const float2* __restrict__ sums,
                                 const float* __restrict__ gamma, const float* __restrict__ beta,
                                 float* __restrict__ Y, int channels, int pixels, int G,
                                 float eps) {
    int length = channels * pixels, group = blockIdx.y % G;
    X += blockIdx.y * length;
    Y += blockIdx.y * length;

    // A group has few chunks, so each warp adds them up itself. That saves a third kernel.
    float sum = 0.0f, squares = 0.0f;
    for (int chunk = threadIdx.x % 32; chunk < gridDim.x; chunk += 32) {
        float2 part = sums[blockIdx.y * gridDim.x + chunk];
        sum += part.x;
        squares += part.y;
    }
    float mean = warp_sum(sum) / length;
    float scale = rsqrtf(fmaxf(warp_sum(squares) / length - mean * mean, 0.0f) + eps);

    int first = blockIdx.x * CHUNK, end = min(first + CHUNK, length);
#pragma unroll 4
    for (int i = first + threadIdx.x * WIDTH; i < end; i += BLOCK * WIDTH) {
        Pack<WIDTH> x = *reinterpret_cast<const Pack<WIDTH>*>(X + i);
        int c = group * channels + i / pixels;
        float factor = gamma[c] * scale, shift = beta[c];
        for (float& value : x.at) value = (value - mean) * factor + shift;
        *reinterpret_cast<Pack<WIDTH>*>(Y + i) = x;
    }
}

extern "C" void solve(const float* X, const float* gamma, const float* beta, float* Y, int N, int C,
                      int H, int W, int G, float eps) {
    int channels = C / G, pixels = H * W, length = channels * pixels;
    dim3 grid((length + CHUNK - 1) / CHUNK, N * G);
    float2* sums;
    cudaMalloc(&sums, grid.x * grid.y * sizeof(float2));
    if (pixels % 4 == 0) {
        sum_chunks<4><<<grid, BLOCK>>>(X, sums, length);
        normalize_chunks<4><<<grid, BLOCK>>>(X, sums, gamma, beta, Y, channels, pixels, G, eps);
    } else {
        sum_chunks<1><<<grid, BLOCK>>>(X, sums, length);
        normalize_chunks<1><<<grid, BLOCK>>>(X, sums, gamma, beta, Y, channels, pixels, G, eps);
    }
    cudaFree(sums);
}
