#include "memory/region.h"

#include <cstring>
#include <new>

namespace sim {

Region::Region(Space space, uint64_t size, unsigned copies)
    : Allocation{.size = size},
      space(space),
      lane_stride(copies > 1 ? size : 0),
      stored_bytes(size * copies),
      states(stored_bytes) {
    if (stored_bytes == 0 && space != Space::global) return;
    // Host-visible memory is used at this address, so it is aligned as cudaMalloc's is.
    constexpr uint64_t kAlignment = 512;
    const uint64_t padded = (stored_bytes / kAlignment + 2) * kAlignment;
    if (stored_bytes > UINT32_MAX) throw std::bad_alloc();
    owned_ = make_buffer<std::byte>(padded + kAlignment);
    data = owned_.get() + (-reinterpret_cast<uintptr_t>(owned_.get()) & (kAlignment - 1));
}

Region::Region(void* host, uint64_t size)
    : Allocation{
          .address = reinterpret_cast<uint64_t>(host), .size = size, .kind = MemoryKind::pinned},
      space(Space::global),
      stored_bytes(size),
      data(static_cast<std::byte*>(host)),
      states(size) {}

void Region::wipe() {
    if (stored_bytes == 0) return;
    std::memset(data, kPoison, stored_bytes);
    states.set_all(kUnwritten);
}

void Region::retire() {
    freed = true;
    data = nullptr;
    owned_.reset();
    states = ByteStates(0);
    races = {};
    last_seen = std::vector<std::byte>();
}

}  // namespace sim
