// A call of a function that the simulator supplies.
#pragma once

#include <cstring>
#include <string>

#include "exec/frame.h"
#include "memory/access.h"

namespace sim {

// One lane's view of a call.
class Invocation {
  public:
    Invocation(Warp& warp, const Instruction& call, unsigned lane)
        : warp(warp), call(call), lane(lane) {}

    template <class T = uint64_t>
    T argument(unsigned index) const {
        return peek<T>(slot(2, index));
    }

    template <class T>
    void give(T value) const {
        const uint64_t address = slot(1, 0);
        if (std::byte* bytes = bytes_at(address, sizeof value)) {
            std::memcpy(bytes, &value, sizeof value);
            Region& area = warp.frame().call_area;
            area.states.set(bytes - area.data, sizeof value, kComputed);
        }
    }

    // Gives zero for a bad address. So a wrong format prints nonsense, but does not stop the
    // kernel.
    template <class T>
    T peek(uint64_t address) const {
        T value{};
        if (const std::byte* bytes = bytes_at(address, sizeof value))
            std::memcpy(&value, bytes, sizeof value);
        return value;
    }

    // Stores a result through a pointer, with every check.
    template <class T>
    void store_at(uint64_t address, T value) const {
        Access access(warp, call, call.source(0), Space::global, AccessKind::write, sizeof value);
        access.space = space_of(access.addresses[lane] = address);
        access.lanes = kLaneBit[lane];
        PerLane<T> values;
        values[lane] = value;
        const Taint defined;
        store(warp, access, values.data(), &defined);
    }

    std::string string_at(uint64_t address) const {
        std::string letters;
        while (const char letter = peek<char>(address++)) letters += letter;
        return letters;
    }

    Warp& warp;
    const Instruction& call;
    const unsigned lane;

  private:
    uint64_t slot(unsigned position, unsigned index) const {
        for (const Operand& operand : call.sources()) {
            if (operand.position == position && index-- == 0)
                return warp.frame().call_area.address + *warp.row<uint32_t>(operand);
        }
        return 0;
    }

    std::byte* bytes_at(uint64_t address, size_t size) const {
        const Region* region = region_at(warp, address);
        if (!region || region->size < size || address - region->address > region->size - size)
            return nullptr;
        return region->data + lane * region->lane_stride + (address - region->address);
    }
};

}  // namespace sim
