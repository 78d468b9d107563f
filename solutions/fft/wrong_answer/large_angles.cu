// Mistake: k * n is not reduced modulo N. The float angle grows to many turns, and loses precision.
#include <cuda_runtime.h>

__global__ void direct_sum(const float2* signal, float2* spectrum, int N) {
    int k = blockIdx.x * blockDim.x + threadIdx.x;
    if (k >= N) return;
    float2 sum = make_float2(0.0f, 0.0f);
    for (int n = 0; n < N; ++n) {
        float sine, cosine;
        sincosf(-6.2831853f * k * n / N, &sine, &cosine);
        sum.x += signal[n].x * cosine - signal[n].y * sine;
        sum.y += signal[n].x * sine + signal[n].y * cosine;
    }
    spectrum[k] = sum;
}

extern "C" void solve(const float* signal, float* spectrum, int N) {
    direct_sum<<<(N + 255) / 256, 256>>>(reinterpret_cast<const float2*>(signal),
                                         reinterpret_cast<float2*>(spectrum), N);
}
