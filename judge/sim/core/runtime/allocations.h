// Memory of every kind: who allocated it, and how it must be freed.
#pragma once

#include "runtime/runtime.h"

namespace sim::runtime {

enum class Place { pageable, pinned, managed, device };

const Allocation* live_allocation_at(uint64_t address);
Place place_of(uint64_t address);

// On the current GPU, for use inside another call.
uint64_t allocate_on_device(uint64_t size);
void free_on_device(uint64_t address);
// Device memory that is freed like any other; see Device::lend.
uint64_t lend(void* host, uint64_t size, bool is_written);

// Frees all that the current GPU holds, but for the judge's own buffers.
void reset_allocations();

}  // namespace sim::runtime
