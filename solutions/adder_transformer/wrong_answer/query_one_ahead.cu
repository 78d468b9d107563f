// Mistake: the query is rotated by the length of the sequence, which is one more than its position.
#include <cuda_runtime.h>
#include <float.h>
#include <math.h>

constexpr int BLOCK = 128;
constexpr int PROMPT = 31;
constexpr int STEPS = 11;
constexpr int DIGITS = 10;
constexpr int POSITIONS = PROMPT + STEPS - 1;  // the last digit that is chosen is not read again
constexpr float OMEGA = 2 * 3.14159265358979 / 19;
constexpr float SCALE = 52.91765f;

struct Weights {
    float w0, w1, q0, q1, v0, a, c, carry, n0, n1;
};

__device__ float2 embed(int t, const Weights& w) { return make_float2(w.w0 - w.w1 * t * t, -t); }

__device__ float2 unit_norm(float2 v) {
    float factor = rsqrtf((v.x * v.x + v.y * v.y) / 2 + 1e-6f);
    return {v.x * factor, v.y * factor};
}

__device__ float2 rope(float2 v, int position) {
    float sine = sinf(position * OMEGA), cosine = cosf(position * OMEGA);
    return {v.x * cosine - v.y * sine, v.x * sine + v.y * cosine};
}

__device__ float dot(float2 a, float2 b) { return a.x * b.x + a.y * b.y; }

__device__ float silu(float g) { return g / (1.0f + expf(-g)); }

__device__ float attend(float2 query, const float2* keys, const float* values, int count) {
    float top = -FLT_MAX, total = 0.0f, sum = 0.0f;
    for (int j = 0; j < count; ++j) top = fmaxf(top, SCALE * dot(query, keys[j]));
    for (int j = 0; j < count; ++j) {
        float weight = expf(SCALE * dot(query, keys[j]) - top);
        total += weight;
        sum += weight * values[j];
    }
    return sum / total;
}

__device__ float mlp(float2 h, const Weights& w) {
    float g0 = h.x * w.a + h.y * w.c, g1 = h.x * (w.a - w.c / 1000) + h.y * w.c;
    return w.carry * (silu(g1) - silu(g0)) * h.x;
}

// Stores the logits, and returns the digit with the largest.
__device__ int choose(float2 h, const Weights& w, float* logits) {
    int best = 0;
    float top = -FLT_MAX;
    for (int digit = 0; digit < DIGITS; ++digit) {
        float logit = logits[digit] = dot({h.x * w.n0, h.y * w.n1}, embed(digit, w));
        if (logit > top) {
            top = logit;
            best = digit;
        }
    }
    return best;
}

__global__ void decode(const int* prompts, float* output, const Weights* weights, int batch_size) {
    int row = blockIdx.x * BLOCK + threadIdx.x;
    if (row >= batch_size) return;
    Weights w = *weights;
    float2 keys[POSITIONS];
    float values[POSITIONS];
    int chosen = 0;
    for (int p = 0; p < POSITIONS; ++p) {
        float2 x = embed(p < PROMPT ? prompts[row * PROMPT + p] : chosen, w), h = unit_norm(x);
        keys[p] = rope(unit_norm({h.x, 0.0f}), p);
        values[p] = h.y * w.v0;
        int step = p - (PROMPT - 1);
        if (step < 0) continue;
        x.y += attend(rope(unit_norm({h.x * w.q0, h.x * w.q1}), p + 1), keys, values, p + 1);
        x.y += mlp(unit_norm(x), w);
        chosen = choose(unit_norm(x), w, output + (row * STEPS + step) * DIGITS);
    }
}

extern "C" void solve(const int* prompts, float* output, const float* weights, int batch_size) {
    decode<<<(batch_size + BLOCK - 1) / BLOCK, BLOCK>>>(
        prompts, output, reinterpret_cast<const Weights*>(weights), batch_size);
}
