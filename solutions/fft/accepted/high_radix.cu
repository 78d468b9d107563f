// Each thread transforms 8 values in registers. That is three stages for one trip through global
// memory, so the array is moved about a third as often.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

static int blocks(int threads) { return (threads + BLOCK - 1) / BLOCK; }

__device__ float2 times(float2 a, float2 b) {
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

__device__ float2 conjugate(float2 a) { return make_float2(a.x, -a.y); }

// exp(-i * pi * fraction)
__device__ float2 twiddle(float fraction) {
    float2 w;
    sincospif(-fraction, &w.y, &w.x);
    return w;
}

// A transform of length R in registers: those of the even and odd elements, then R / 2 butterflies.
template <int R>
__device__ __forceinline__ void small_transform(float2 (&v)[R]) {
    if constexpr (R > 1) {
        constexpr float ROOT = 0.70710678f;
        const float2 eighths[] = {{1, 0}, {ROOT, -ROOT}, {0, -1}, {-ROOT, -ROOT}};  // of a turn
        float2 even[R / 2], odd[R / 2];
#pragma unroll
        for (int k = 0; k < R / 2; ++k) even[k] = v[2 * k], odd[k] = v[2 * k + 1];
        small_transform(even);
        small_transform(odd);
#pragma unroll
        for (int k = 0; k < R / 2; ++k) {
            float2 a = even[k], b = k ? times(odd[k], eighths[k * 8 / R]) : odd[k];
            v[k] = make_float2(a.x + b.x, a.y + b.y);
            v[k + R / 2] = make_float2(a.x - b.x, a.y - b.y);
        }
    }
}

// Joins R transforms of length span at a time.
template <int R>
__global__ void stage(const float2* from, float2* to, int n, int span) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= n / R) return;
    int k = j & (span - 1);
    float2 v[R];
#pragma unroll
    for (int r = 0; r < R; ++r) v[r] = from[j + r * (n / R)];
    float fraction = 2.0f * k / (span * R);
#pragma unroll
    for (int r = 1; r < R; ++r) v[r] = times(v[r], twiddle(r * fraction));
    small_transform(v);
#pragma unroll
    for (int r = 0; r < R; ++r) to[(j - k) * R + k + r * span] = v[r];
}

// n is a power of two, and at least 2. The input must not be one of the other two buffers.
static void transform(const float2* input, float2* output, float2* scratch, int n) {
    int stages = 0;
    while (1 << 3 * stages < n) ++stages;
    for (int done = 0; done < stages; ++done) {
        float2* target = (stages - done) % 2 ? output : scratch;  // the last one writes output
        int span = 1 << 3 * done;
        if (n / span >= 8)
            stage<8><<<blocks(n / 8), BLOCK>>>(input, target, n, span);
        else if (n / span == 4)
            stage<4><<<blocks(n / 4), BLOCK>>>(input, target, n, span);
        else
            stage<2><<<blocks(n / 2), BLOCK>>>(input, target, n, span);
        input = target;
    }
}

// exp(-i * pi * j * j / n). The square is reduced as an integer, so the angle stays precise.
__device__ float2 chirp(int j, int n) { return twiddle(float(1LL * j * j % (2 * n)) / n); }

__global__ void pad(const float2* signal, float2* weighted, float2* filter, int n, int padded) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= padded) return;
    int distance = min(j, padded - j);  // the filter wraps around, for negative k - j
    float2 zero = make_float2(0.0f, 0.0f), w = distance < n ? chirp(distance, n) : zero;
    weighted[j] = j < n ? times(signal[j], w) : zero;
    filter[j] = conjugate(w);
}

// A conjugate before and after a forward transform makes it an inverse one.
__global__ void multiply(float2* a, const float2* b, int padded) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j < padded) a[j] = conjugate(times(a[j], b[j]));
}

__global__ void finish(const float2* convolved, float2* spectrum, int n, int padded) {
    int k = blockIdx.x * BLOCK + threadIdx.x;
    if (k >= n) return;
    float2 value = times(conjugate(convolved[k]), chirp(k, n));
    spectrum[k] = make_float2(value.x / padded, value.y / padded);
}

static void bluestein(const float2* signal, float2* spectrum, int n) {
    int padded = 2;
    while (padded < 2 * n) padded *= 2;
    float2* a;
    cudaMalloc(&a, sizeof(float2) * 4 * padded);
    float2 *b = a + padded, *c = b + padded, *scratch = c + padded;
    pad<<<blocks(padded), BLOCK>>>(signal, a, b, n, padded);
    transform(a, c, scratch, padded);
    transform(b, a, scratch, padded);
    multiply<<<blocks(padded), BLOCK>>>(a, c, padded);
    transform(a, b, scratch, padded);
    finish<<<blocks(n), BLOCK>>>(b, spectrum, n, padded);
    cudaFree(a);
}

extern "C" void solve(const float* signal, float* spectrum, int N) {
    auto input = reinterpret_cast<const float2*>(signal);
    auto output = reinterpret_cast<float2*>(spectrum);
    if (N == 1 || (N & (N - 1))) return bluestein(input, output, N);
    float2* scratch;
    cudaMalloc(&scratch, sizeof(float2) * N);
    transform(input, output, scratch, N);
    cudaFree(scratch);
}
