// Launching kernels, within the GPU's limits.
#pragma once

#include "runtime/runtime.h"

namespace sim::runtime {

// Fails as the real runtime does for a launch that the GPU would refuse.
KernelWork prepare_launch(const void* stub, dim3 grid, dim3 block, void** arguments,
                          size_t dynamic_shared, bool cooperative = false);

}  // namespace sim::runtime
