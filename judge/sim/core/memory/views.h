// What a fast load or store needs to know about a region, in a form that is quick to find.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace sim {

struct Region;

// A region gets a view for reading or writing after one such access has taken the slower path.
struct alignas(64) View {
    uint64_t address = 0;
    uint64_t size = 0;  // 0 while the view is empty, so that every access is outside it.
    std::byte* data = nullptr;
    Region* region = nullptr;
    uint32_t* footprint = nullptr;  // The bits that an access must set, or null.
    uint32_t last_offset = 0;       // Of the last load, to predict where later loads will be.
};

// The bits of an address from kShift up choose its entry.
template <unsigned kShift>
class Views {
  public:
    View& at(uint64_t address, bool writing) {
        return views_[writing][(address >> kShift) % kEntries];
    }

  private:
    static constexpr size_t kEntries = 32;

    std::array<View, kEntries> views_[2];
};

}  // namespace sim
