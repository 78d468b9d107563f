// The calls of the CUDA runtime that a kernel can make.
#pragma once

#include "exec/invocation.h"

namespace sim {

bool is_device_runtime(const Function& function);
// Returns false if the simulator does not have this call.
bool call_device_runtime(const Invocation& invocation, const Function& callee);

}  // namespace sim
