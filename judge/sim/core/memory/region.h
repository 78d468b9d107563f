// A run of bytes that kernels can address, with what the checks know about each.
#pragma once

#include <vector>

#include "checks/race_shadow.h"
#include "device.h"
#include "memory/buffer.h"
#include "memory/layout.h"

namespace sim {

// Where a byte's value came from. The values between kFromHost and kUnwritten say that it is
// computed from something undefined, and number that among the call's Origins.
using ByteState = uint8_t;
inline constexpr ByteState kComputed = 0, kFromHost = 1, kFirstOrigin = 2, kUnwritten = 255;

inline constexpr uint8_t kPoison = 0xFF;

// One state for each byte, stored only once they differ.
class ByteStates {
  public:
    explicit ByteStates(size_t size) : size_(size) {}

    // Null while all the bytes are in the `uniform` state.
    const ByteState* mixed() const { return is_mixed_ ? each_.get() : nullptr; }
    ByteState uniform() const { return uniform_; }
    bool all_are(ByteState state) const { return !is_mixed_ && uniform_ == state; }
    ByteState at(size_t offset) const { return is_mixed_ ? each_[offset] : uniform_; }

    void set_all(ByteState state) {
        uniform_ = state;
        is_mixed_ = false;
    }
    void set(size_t offset, size_t size, ByteState state);
    void copy(size_t offset, const ByteStates& from, size_t from_offset, size_t size);
    ByteState* expand() { return is_mixed_ ? each_.get() : spread(); }

  private:
    ByteState* spread();

    size_t size_;
    ByteState uniform_ = kUnwritten;
    bool is_mixed_ = false;
    Buffer<ByteState> each_;
};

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
