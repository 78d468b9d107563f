// A Stockham FFT with one launch for each stage. Bluestein's method turns any other length into
// three transforms of a power of two.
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

// Joins pairs of transforms of length span.
__global__ void stage(const float2* from, float2* to, int n, int span) {
    int j = blockIdx.x * BLOCK + threadIdx.x;
    if (j >= n / 2) return;
    int k = j & (span - 1);
    float2 a = from[j], b = times(from[j + n / 2], twiddle(float(k) / span));
    to[2 * j - k] = make_float2(a.x + b.x, a.y + b.y);
    to[2 * j - k + span] = make_float2(a.x - b.x, a.y - b.y);
}

// n is a power of two, and at least 2. The input must not be one of the other two buffers.
static void transform(const float2* input, float2* output, float2* scratch, int n) {
    int stages = 0;
    while (1 << stages < n) ++stages;
    for (int done = 0; done < stages; ++done) {
        float2* target = (stages - done) % 2 ? output : scratch;  // the last one writes output
        stage<<<blocks(n / 2), BLOCK>>>(input, target, n, 1 << done);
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
