// What the simulated GPU says about itself. The limits are those of compute capability 8.0.
#pragma once

#include <cstdint>
#include <string>

namespace sim::runtime {

struct Gpu {
    int64_t count = 1;  // They are all alike.
    std::string name = "judge simulator";
    // Few, so that a grid sized from the GPU stays small.
    int64_t multiprocessors = 8;
    int64_t warp_size = 32;  // Only the reported value: kernels always run 32 lanes wide.
    int64_t major = 8, minor = 0;
    int64_t memory_bytes = int64_t{4} << 30;
    int64_t constant_bytes = 64 << 10;
    int64_t l2_bytes = 4 << 20;
    int64_t threads_per_block = 1024;
    int64_t threads_per_multiprocessor = 2048;
    int64_t blocks_per_multiprocessor = 32;
    int64_t registers_per_multiprocessor = 65536;
    int64_t shared_per_block = 48 << 10;
    int64_t shared_per_block_optin = 163 << 10;
    int64_t shared_per_multiprocessor = 164 << 10;
    int64_t clock_khz = 1'410'000;
    int64_t memory_clock_khz = 1'215'000;
    int64_t memory_bus_bits = 384;

    static constexpr int kReservedSharedPerBlock = 1024;
    static constexpr int kMaxBlockZ = 64;
    static constexpr int kMaxGridX = INT32_MAX, kMaxGridYZ = 65535;
    static constexpr int kPitchAlignment = 512, kTexturePitchAlignment = 32;
    static constexpr int kMaxTextureWidth = 131072, kMaxTextureHeight = 65536,
                         kMaxTextureSide3D = 16384;

    // False if there is no such property, or the value is not a number that it can hold.
    bool set(const std::string& property, const std::string& value);
};

// The values that cudaDeviceSetLimit set for the current GPU.
uint64_t device_heap_bytes();
uint64_t most_pending_launches();

}  // namespace sim::runtime
