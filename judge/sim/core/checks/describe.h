// Phrases that name threads and memory in a finding.
#pragma once

#include "device.h"
#include "fields.h"
#include "memory/access.h"

namespace sim {

// A thread's index and its block's.
Value thread_name(Dim3 grid, Dim3 block, uint64_t block_index, unsigned thread_index);
Value thread_name(const Warp& warp, unsigned lane);

Value region_name(const Region& region);
// The offset may lie outside the region.
Value element_name(const Region& region, int64_t offset, uint32_t element_size);
// How many elements the region has.
Value extent_of(const Region& region, uint32_t element_size);

Value verb_of(AccessKind kind);
inline Value verb_of(bool writing) {
    return verb_of(writing ? AccessKind::write : AccessKind::read);
}
// Null if the line is unknown.
Value at_line(const Location& location);

}  // namespace sim
