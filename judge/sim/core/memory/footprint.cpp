#include "memory/footprint.h"

#include <algorithm>
#include <cstring>

namespace sim {
namespace {

constexpr size_t kMostRegions = 64;
constexpr uint64_t kPageBytes = 4096;
constexpr uint32_t kWordBits = 32;

size_t words_for(const Region& region) { return region.size / kWordBits + 2; }

bool overlap(const Buffer<uint32_t>& a, const Buffer<uint32_t>& b, size_t words) {
    if (!a || !b) return false;
    uint32_t common = 0;
    for (size_t index = 0; index < words; ++index) common |= a[index] & b[index];
    return common != 0;
}

}  // namespace

void Snapshots::keep(Region& region) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(kept_, &region, &Snapshot::region) != kept_.end()) return;
    Snapshot snapshot{&region, {}, make_buffer<std::byte>(region.size)};
    std::byte* copy = snapshot.other_pages.get();
    for (uint64_t offset = 0; offset < region.size; offset += kPageBytes) {
        const std::byte* page = region.data + offset;
        const size_t size = std::min(kPageBytes, region.size - offset);
        const bool all_equal = std::memcmp(page, page + 1, size - 1) == 0;
        snapshot.only_values.push_back(all_equal ? std::optional(*page) : std::nullopt);
        if (!all_equal) copy = std::copy_n(page, size, copy);
    }
    kept_.push_back(std::move(snapshot));
}

void Snapshots::restore() const {
    for (const auto& [region, only_values, other_pages] : kept_) {
        const std::byte* copy = other_pages.get();
        for (uint64_t offset = 0; offset < region->size; offset += kPageBytes) {
            const size_t size = std::min(kPageBytes, region->size - offset);
            if (const auto value = only_values[offset / kPageBytes]) {
                std::fill_n(region->data + offset, size, *value);
            } else {
                std::copy_n(copy, size, region->data + offset);
                copy += size;
            }
        }
    }
}

void Snapshots::commit() const {
    for (const Snapshot& snapshot : kept_) snapshot.region->states.set_all(kComputed);
}

Footprint::Touched& Footprint::entry(Region& region, bool atomic) {
    for (Touched& touched : regions_) {
        if (touched.region == &region && touched.atomic == atomic) return touched;
    }
    if (region.role == Role::in || region.host_visible() || regions_.size() == kMostRegions ||
        std::ranges::count(regions_, &region, &Touched::region)) {
        throw OutOfOrder{};
    }
    if (atomic) snapshots_.keep(region);
    return regions_.emplace_back(Touched{.region = &region, .atomic = atomic});
}

void Footprint::add_atomic(Region& region) { entry(region, true); }

uint32_t* Footprint::add(Region& region, bool writing, const PerLane<uint32_t>& offsets,
                         uint32_t size) {
    // Reads of the inputs are not recorded. In return, a write to an input is refused.
    if (!writing && region.role == Role::in) return nullptr;
    Touched& touched = entry(region, false);
    Buffer<uint32_t>& bits = writing ? touched.written : touched.read;
    if (!bits) {
        bits = make_buffer<uint32_t>(words_for(region), Fill::zeros);
        if (writing) snapshots_.keep(region);
    }
    uint32_t* const words = bits.get();
    // The access is aligned, so its bits are in one word.
    const uint32_t ones = UINT32_MAX >> (kWordBits - size);
    for (const uint32_t offset : offsets) words[offset / kWordBits] |= ones << offset % kWordBits;
    return words;
}

bool Footprint::collides_with(const Footprint& other) const {
    return std::ranges::any_of(regions_, [&](const Touched& own) {
        const auto theirs = std::ranges::find(other.regions_, own.region, &Touched::region);
        if (theirs == other.regions_.end()) return false;
        const size_t words = words_for(*own.region);
        return own.atomic != theirs->atomic || overlap(own.written, theirs->written, words) ||
               overlap(own.written, theirs->read, words) ||
               overlap(own.read, theirs->written, words);
    });
}

}  // namespace sim
