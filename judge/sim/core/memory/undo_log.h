// What a preview has changed in global memory. It is put back when the log is destroyed.
#pragma once

#include <array>
#include <cstring>
#include <map>
#include <ranges>
#include <utility>
#include <vector>

#include "memory/access.h"
#include "memory/region.h"

namespace sim {

class UndoLog {
  public:
    ~UndoLog() {
        for (const Old& old : std::views::reverse(old_)) std::memcpy(old.at, &old.bytes, old.size);
        for (auto& [region, states] : states_) region->states = std::move(states);
    }

    // Comes before the span is written.
    void save(const Span& span, uint32_t size) {
        Region* region = span.region;
        if (!states_.contains(region))
            states_.emplace(region, std::exchange(region->states, ByteStates(region->size)));
        for (const unsigned lane : LanesOf{span.lanes}) {
            Old& old = old_.emplace_back(Old{span.data + span.offsets[lane], size, {}});
            std::memcpy(&old.bytes, old.at, size);
        }
    }

  private:
    struct Old {
        std::byte* at;
        uint32_t size;
        std::array<std::byte, 32> bytes;
    };

    std::vector<Old> old_;
    std::map<Region*, ByteStates> states_;
};

}  // namespace sim
