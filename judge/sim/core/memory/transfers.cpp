#include "memory/transfers.h"

#include <algorithm>
#include <cstring>

#include "checks/bounds.h"

namespace sim {
namespace {

// One side of a transfer. Plain host memory has no region.
struct Side {
    Region* region;
    uint64_t offset;
    std::byte* bytes;

    bool host_visible() const { return !region || region->host_visible(); }
};

Side resolve(Machine& machine, uint64_t address, uint64_t size, bool writing,
             std::string_view api) {
    Region* region = machine.memory.holding(address);
    if (!region && !is_device_only(address))
        return {nullptr, 0, reinterpret_cast<std::byte*>(address)};
    const uint64_t offset = region ? address - region->address : 0;
    if (!region || size > region->size - offset)
        fail_transfer(machine, address, size, writing, api);
    return {region, offset, region->data + offset};
}

void check_order(Machine& machine, const Side& side, uint64_t size, bool writing,
                 const Ordering& ordering, std::string_view api) {
    if (!side.region) return;
    const Transfer transfer{ordering.id, side.offset, side.offset + size, writing,
                            std::string(api)};
    check_transfer(machine, *side.region, transfer, ordering);
}

}  // namespace

void copy_bytes(Machine& machine, uint64_t to, uint64_t from, uint64_t size,
                const Ordering& ordering, std::string_view api) {
    if (size == 0) return;
    const Side source = resolve(machine, from, size, false, api);
    const Side target = resolve(machine, to, size, true, api);
    check_order(machine, source, size, false, ordering, api);
    check_order(machine, target, size, true, ordering, api);
    if (source.region) notice_host_writes(*source.region, source.offset, size);
    std::memmove(target.bytes, source.bytes, size);

    if (machine.in_call && target.host_visible() && source.region &&
        source.region->kind != MemoryKind::pinned) {
        machine.totals.host_read_bytes += size;
        if (machine.options.is_program)
            report_undefined_copy(machine, *source.region, source.offset, size);
    }
    if (!target.region) return;
    ByteStates& states = target.region->states;
    if (!machine.in_call) {
        states.set(target.offset, size, kComputed);
    } else if (source.region) {
        states.copy(target.offset, source.region->states, source.offset, size);
    } else {
        states.set(target.offset, size, kFromHost);
    }
    remember_contents(*target.region, target.offset, size);
}

void fill_bytes(Machine& machine, uint64_t to, uint8_t value, uint64_t size,
                const Ordering& ordering, std::string_view api) {
    if (size == 0) return;
    const Side target = resolve(machine, to, size, true, api);
    check_order(machine, target, size, true, ordering, api);
    std::memset(target.bytes, value, size);
    if (!target.region) return;
    target.region->states.set(target.offset, size, kComputed);
    remember_contents(*target.region, target.offset, size);
}

void notice_host_writes(Region& region, uint64_t offset, uint64_t size) {
    if (region.last_seen.empty()) return;
    std::byte* seen = region.last_seen.data();
    if (std::memcmp(seen + offset, region.data + offset, size) == 0) return;
    // Compare whole words, because a new number often has one byte in common with the old one.
    constexpr uint64_t kWord = 4;
    for (uint64_t at = offset / kWord * kWord; at < offset + size; at += kWord) {
        const uint64_t length = std::min(kWord, region.size - at);
        if (std::memcmp(seen + at, region.data + at, length) == 0) continue;
        region.states.set(at, length, kFromHost);
        std::memcpy(seen + at, region.data + at, length);
    }
}

void remember_contents(Region& region, uint64_t offset, uint64_t size) {
    if (!region.host_visible()) return;
    if (region.last_seen.empty()) {
        region.last_seen.assign(region.data, region.data + region.size);
    } else {
        std::memcpy(region.last_seen.data() + offset, region.data + offset, size);
    }
}

}  // namespace sim
