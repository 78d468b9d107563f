// A warp's access to memory, with every check. fast_access.h has shortcuts for the usual cases.
#pragma once

#include "checks/taint.h"
#include "instruction.h"
#include "lanes.h"
#include "memory/layout.h"

namespace sim {

struct Region;

// Atomic, volatile and scoped accesses are races in fewer cases than plain ones; see
// checks/races.cpp.
enum class AccessKind : uint8_t {
    read,
    write,
    volatile_read,
    volatile_write,
    atomic_read,
    atomic_write,
    atomic_update,
};

inline bool writes(AccessKind kind) {
    return kind != AccessKind::read && kind != AccessKind::volatile_read &&
           kind != AccessKind::atomic_read;
}

// Each lane touches `size` bytes, a power of two up to 32, at an address aligned to that.
struct Access {
    // For `warp.lanes`, at the address operand's value. Lanes whose address is undefined are
    // reported and left out.
    Access(Warp& warp, const Instruction& instruction, const Operand& address, Space space,
           AccessKind kind, uint32_t size);

    const Instruction& instruction;
    Space space;  // Never generic. A generic access gets the space of its first lane.
    AccessKind kind;
    uint32_t size;
    uint32_t element_size;  // For messages; less than `size` in a vector access.
    LaneMask lanes;
    bool observed = false;        // The observer has seen it, perhaps as part of a larger access.
    PerLane<uint64_t> addresses;  // Generic. They may be changed before the access is made.
};

// The lanes of an access that fall in one region.
struct Span {
    Region* region = nullptr;
    std::byte* data = nullptr;
    LaneMask lanes = 0;
    PerLane<uint32_t> offsets;  // Into `data`. The other lanes repeat one, so reading is safe.
};

// Splits an access into spans, nearly always one: for (Spans span(warp, access); span.next();)
// Throws a Fault at the first lane that is out of bounds or misaligned.
class Spans : public Span {
  public:
    Spans(Warp& warp, const Access& access);
    bool next() { return rest_ != 0 && (advance(), true); }

  private:
    void advance();

    Warp& warp_;
    const Access& access_;
    LaneMask rest_;
};

// The region that holds a generic address, or null. In shared and local memory, the address need
// only be in the region's window.
Region* region_at(Warp& warp, uint64_t address);

// When all checks are on, a handler that moves the bytes itself must call these for each span.
// `unchanged` has the lanes that stored the value which was already there.
void note_read(Warp& warp, const Access& access, const Span& span);
void note_write(Warp& warp, const Access& access, const Span& span, LaneMask unchanged);

// Whole accesses. Lane i's bytes are at `bytes + i * access.size`. A store takes one taint for
// each `access.element_size` bytes of a lane, and a load gives as many.
void load(Warp& warp, const Access& access, void* bytes, Taint* taints);
void store(Warp& warp, const Access& access, const void* bytes, const Taint* taints);

// Replaces each lane's value with `change(old, lane)`, in the order of the lanes.
struct Update {
    uint64_t (*change)(const void* context, uint64_t old, unsigned lane);
    const void* context;
    Taint operands;   // Of the values that go into the change.
    bool overwrites;  // Whether the new value ignores the old one.
};
Taint update(Warp& warp, const Access& access, const Update& how, PerLane<uint64_t>& old_values);

}  // namespace sim
