// A range of bytes that kernels can address, and what the checks know about each byte.
#pragma once

#include <vector>

#include "checks/byte_states.h"
#include "checks/race_shadow.h"
#include "device.h"
#include "memory/buffer.h"
#include "memory/layout.h"

namespace sim {

inline constexpr uint8_t kPoison = 0xFF;

struct Region : Allocation {
    // `copies` is 32 for local memory, because each lane has its own. Throws std::bad_alloc.
    Region(Space space, uint64_t size, unsigned copies = 1);
    // The host's own memory.
    Region(void* host, uint64_t size);

    bool host_visible() const { return kind == MemoryKind::pinned || kind == MemoryKind::managed; }
    // Fills it with poison, and marks every byte as unwritten.
    void wipe();
    // Frees the memory. Keeps only what a message about a dangling pointer needs.
    void retire();

    Space space;
    uint32_t lane_stride = 0;
    uint64_t stored_bytes;
    std::byte* data = nullptr;
    ByteStates states;
    RaceShadow races;
    // For host-visible memory: the bytes as the device left them. The host wrote any that differ.
    std::vector<std::byte> last_seen;
    bool written = false;  // By the present launch.

  private:
    Buffer<std::byte> owned_;
};

}  // namespace sim
