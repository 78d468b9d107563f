// A run of bytes that kernels can address, with what the checks know about each.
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
    // `copies` is 32 for local memory, which each lane has to itself. Throws std::bad_alloc.
    Region(Space space, uint64_t size, unsigned copies = 1);
    // The host's own memory.
    Region(void* host, uint64_t size);

    bool host_visible() const { return kind == MemoryKind::pinned || kind == MemoryKind::managed; }
    // Makes every byte poison that nothing has written.
    void wipe();
    // Gives back all the memory, leaving what a message about a dangling pointer needs.
    void retire();

    Space space;
    uint32_t lane_stride = 0;
    uint64_t stored_bytes;
    std::byte* data = nullptr;
    ByteStates states;
    RaceShadow races;
    // Of host-visible memory: the bytes as the device left them. What differs, the host wrote.
    std::vector<std::byte> last_seen;
    bool written = false;  // By the present launch.

  private:
    Buffer<std::byte> owned_;
};

}  // namespace sim
