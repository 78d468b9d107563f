// Wrong: the scores' grid is capped at 65,535 blocks, which is too few when M and N are both large.
__global__ void score(const float* Q, const float* K, float* scores, int M, int N, int d) {
    int at = blockIdx.x * 256 + threadIdx.x;
    if (at >= M * N) return;
    float dot = 0;
    for (int c = 0; c < d; ++c) dot += Q[at / N * d + c] * K[at % N * d + c];
    scores[at] = dot * rsqrtf(d);
}

__global__ void mix(const float* scores, const float* V, float* output, int N, int d) {
    const float* row = scores + blockIdx.x * N;
    float most = row[0], total = 0, mixed = 0;
    for (int j = 0; j < N; ++j) most = fmaxf(most, row[j]);
    for (int j = 0; j < N; ++j) {
        float weight = expf(row[j] - most);
        total += weight;
        mixed += weight * V[j * d + threadIdx.x];
    }
    output[blockIdx.x * d + threadIdx.x] = mixed / total;
}

extern "C" void solve(const float* Q, const float* K, const float* V, float* output, int M, int N,
                      int d) {
    float* scores;
    cudaMalloc(&scores, 4ul * M * N);
    cudaMemset(scores, 0, 4ul * M * N);
    score<<<min((M * N + 255) / 256, 65535), 256>>>(Q, K, scores, M, N, d);
    mix<<<M, d>>>(scores, V, output, N, d);
    cudaFree(scores);
}
