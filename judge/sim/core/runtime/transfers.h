// Copies and fills. Both fail as the real runtime does, and leave a finding if a pointer is bad.
#pragma once

#include "runtime/runtime.h"

namespace sim::runtime {

// `api` names the call in findings, and must outlive the work.
CopyWork prepare_copy(Region to, Region from, Extent extent, cudaMemcpyKind kind, const char* api);
CopyWork prepare_copy(const cudaMemcpy3DParms& copy, const char* api);
FillWork prepare_fill(Region to, Extent extent, uint32_t pattern, const char* api);

// Empty for the calls without "Async" in their names.
using InStream = std::optional<cudaStream_t>;

void issue(CopyWork copy, InStream in);

}  // namespace sim::runtime
