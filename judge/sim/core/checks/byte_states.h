// Where the value of each byte of a region came from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "lanes.h"

namespace sim {

// A state from kFirstOrigin up to kUnknown, exclusive, says that the byte was computed from
// something undefined. It is the number of that thing among the call's Origins.
using ByteState = uint8_t;
inline constexpr ByteState kComputed = 0, kFromHost = 1, kFirstOrigin = 2;
inline constexpr ByteState kUnknown = 254;  // A block that was skipped could have changed it.
inline constexpr ByteState kUnwritten = 255;

inline bool is_origin(ByteState state) { return state >= kFirstOrigin && state < kUnknown; }

// Holds one state for the whole region until the bytes differ. A large region then holds one state
// for each page, and one for each byte only in the pages where the bytes differ.
class ByteStates {
  public:
    explicit ByteStates(size_t size) : size_(size) {}

    bool all_are(ByteState state) const { return !is_mixed_ && uniform_ == state; }
    bool is_mixed() const { return is_mixed_; }
    // False only if no byte is kUnknown.
    bool may_hold_unknown() const { return may_hold_unknown_; }
    ByteState at(size_t offset) const {
        if (!is_mixed_) return uniform_;
        const Page page = pages_.empty() ? kDetailed : pages_[offset / kPageBytes];
        return page == kDetailed ? each_[offset] : page;
    }
    uint64_t count(size_t offset, size_t size, ByteState state) const;
    // A quick test of `size` bytes at `offsets[lane] + shift` for all 32 lanes. It may say false
    // although they are all computed.
    bool all_computed(const PerLane<uint32_t>& offsets, uint32_t shift, uint32_t size) const;

    // Calls `visit(offset, size, state)` for runs of equal states, in order. Two runs that follow
    // each other may have the same state.
    template <class Visit>
    void each_run(size_t offset, size_t size, Visit visit) const {
        each_part(offset, size, [&](size_t begin, size_t end, Page page) {
            if (page != kDetailed) return visit(begin, end - begin, static_cast<ByteState>(page));
            for (size_t next = begin; begin < end; begin = next) {
                while (next < end && each_[next] == each_[begin]) ++next;
                visit(begin, next - begin, each_[begin]);
            }
        });
    }

    void set_all(ByteState state) {
        uniform_ = state;
        is_mixed_ = false;
        may_hold_unknown_ = state == kUnknown;
    }
    void set(size_t offset, size_t size, ByteState state);
    // Sets `size` bytes, a power of two up to 32, at `offsets[lane] + shift` for the given lanes.
    void set_lanes(const PerLane<uint32_t>& offsets, LaneMask lanes, uint32_t shift, uint32_t size,
                   ByteState state);
    void copy(size_t offset, const ByteStates& from, size_t from_offset, size_t size);
    void transform(ByteState (*change)(ByteState));

  private:
    using Page = uint16_t;  // The state of all its bytes, or kDetailed if `each_` has them.
    static constexpr Page kDetailed = 256;
    static constexpr size_t kPageBytes = 1024, kLargestUnpaged = 256 << 10;

    // Calls `visit(begin, end, page)` for parts of the range that do not cross a page's end.
    template <class Visit>
    void each_part(size_t offset, size_t size, Visit visit) const {
        const size_t end = offset + size;
        if (!is_mixed_ || pages_.empty())
            return visit(offset, end, is_mixed_ ? kDetailed : uniform_);
        for (size_t next; offset < end; offset = next) {
            next = std::min(end, (offset / kPageBytes + 1) * kPageBytes);
            visit(offset, next, pages_[offset / kPageBytes]);
        }
    }
    void mix();
    // Makes `each_` hold the states of the range.
    void detail(size_t begin, size_t end);

    size_t size_;
    ByteState uniform_ = kUnwritten;
    bool is_mixed_ = false;
    bool may_hold_unknown_ = false;
    std::unique_ptr<ByteState[]> each_;
    std::vector<Page> pages_;  // Empty for a small region.
};

}  // namespace sim
