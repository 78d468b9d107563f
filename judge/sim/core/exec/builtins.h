// The functions that a kernel can call without defining them: printf, assert, malloc and free.
#pragma once

#include "exec/invocation.h"

namespace sim {

// Runs the call for `warp.lanes`. A function that is neither one of these nor one of the device
// runtime's ends the launch as `unsupported`.
void call_builtin(Warp& warp, const Instruction& call, const Function& callee);

uint64_t heap_allocate(Grid& grid, uint64_t size);  // 0 if the heap has no room.
void heap_free(const Invocation& invocation);       // The pointer is its first argument.

}  // namespace sim
