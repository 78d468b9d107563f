// What nvcc's start-up code registers: the kernels and variables behind the host's addresses.
#pragma once

#include "runtime/runtime.h"

namespace sim::runtime {

// A kernel with the attributes that the host has set on it.
struct HostKernel {
    const Kernel* kernel;
    int64_t max_dynamic_shared = -1;  // Negative until it is set.
    int carveout = -1;
};

// Modules that register from now on run this image. Throws std::runtime_error if it is damaged.
void stage(std::span<const std::byte> image);
const Program* staged();
// Each GPU has its own kernels and variables. These are the current one's.
HostKernel& kernel_of(const void* stub);
HostKernel& host_kernel_of(const Kernel& kernel);
const Allocation& variable_of(const void* symbol);
// The offsets of a call's return addresses in the submission's library, innermost first.
std::vector<uint64_t> offsets_in_module(std::span<void* const> frames);

}  // namespace sim::runtime
