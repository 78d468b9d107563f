// A program that runs the case that its argument names.
#pragma once

#include <cstdio>
#include <map>
#include <string>
#include <vector>

inline std::map<std::string, void (*)()> all_cases;

#define CASE(name)                                \
    void name();                                  \
    auto name##_listed = all_cases[#name] = name; \
    void name()

// On that GPU, which becomes the current one.
inline float* on(int gpu, std::vector<float> values) {
    float* memory;
    cudaSetDevice(gpu);
    cudaMalloc(&memory, 4 * values.size());
    cudaMemcpy(memory, values.data(), 4 * values.size(), cudaMemcpyHostToDevice);
    return memory;
}

inline void print(const float* memory, int count) {
    std::vector<float> values(count);
    cudaMemcpy(values.data(), memory, 4 * count, cudaMemcpyDefault);
    for (const float value : values) printf("%g ", value);
}

__global__ void twice(float* values) { values[threadIdx.x] *= 2; }

inline int run_case(const char* name) {
    all_cases.at(name)();
    cudaDeviceSynchronize();
    return 0;
}
