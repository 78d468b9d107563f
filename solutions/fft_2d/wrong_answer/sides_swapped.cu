// Mistake: the rows are taken to have M elements. That is right only for a square matrix.
#include <cuda_runtime.h>

constexpr int BLOCK = 256;

// Joins radix transforms of length span at a time, with one thread for each output. A line has
// length elements, which are stride apart.
__global__ void stage(const float2* from, float2* to, int count, int length, int stride, int span,
                      int radix) {
    int at = blockIdx.x * BLOCK + threadIdx.x;
    if (at >= count) return;
    int position = at / stride % length, joined = span * radix, k = position % joined;
    int first = position / joined * span + k % span, gap = length / radix * stride;
    from += at + (first - position) * stride;
    float2 sum = from[0];
    float unit = -2.0f / joined;
    for (int r = 1, phase = k; r < radix; ++r) {
        float sine, cosine;
        sincospif(unit * phase, &sine, &cosine);
        float2 value = from[r * gap];
        sum.x += value.x * cosine - value.y * sine;
        sum.y += value.x * sine + value.y * cosine;
        phase += k;  // r * k modulo joined, so that the angle stays within one turn
        if (phase >= joined) phase -= joined;
    }
    to[at] = sum;
}

extern "C" void solve(const float* signal, float* spectrum, int M, int N) {
    int count = M * N;
    auto latest = reinterpret_cast<const float2*>(signal);
    float2 *output = reinterpret_cast<float2*>(spectrum), *scratch;
    cudaMalloc(&scratch, sizeof(float2) * count);
    auto transform = [&](int length, int stride) {
        for (int span = 1, radix = 2; span < length; span *= radix) {
            while (length / span % radix) ++radix;
            float2* target = latest == scratch ? output : scratch;
            stage<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(latest, target, count, length, stride,
                                                          span, radix);
            latest = target;
        }
    };
    transform(M, 1);
    transform(N, M);
    if (latest != output)
        cudaMemcpy(output, latest, sizeof(float2) * count, cudaMemcpyDeviceToDevice);
    cudaFree(scratch);
}
