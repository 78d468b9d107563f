#include "memory/footprint.h"

#include <algorithm>
#include <cstring>

namespace sim {
namespace {

constexpr size_t kMostRegions = 64;
constexpr uint64_t kPageBytes = 4096;
constexpr uint32_t kWordBits = 32;

constexpr uint32_t kWordsPerPage = kPageBytes / 4, kWordsPerCacheLine = 16;

size_t words_for(const Region& region) {
    return (region.size / kWordBits / kWordsPerPage + 1) * kWordsPerPage;
}

// The word that holds a byte's bit. Each page has its cache lines in a different order. Otherwise
// the words for a matrix's column would compete for one set of the processor's cache.
uint32_t word_of(uint32_t offset) {
    const uint32_t word = offset / kWordBits;
    return word ^ (word / kWordsPerPage * kWordsPerCacheLine % kWordsPerPage);
}

// The range must lie in one word.
void mark(uint32_t* bits, uint32_t offset, uint32_t size) {
    bits[word_of(offset)] |= UINT32_MAX >> (kWordBits - size) << offset % kWordBits;
}

[[gnu::always_inline]] inline void mark_range(uint32_t* bits, uint32_t offset, uint32_t size) {
    for (uint32_t part; size > 0; offset += part, size -= part) {
        part = std::min(size, kWordBits - offset % kWordBits);
        mark(bits, offset, part);
    }
}

// For each set of eight floats, the bits of their bytes.
constexpr auto kBytesOfFloats = [] {
    std::array<uint32_t, 256> table{};
    for (uint32_t floats = 0; floats < table.size(); ++floats) {
        for (unsigned index = 0; index < 8; ++index)
            table[floats] |= (floats >> index & 1) * 0xFu << 4 * index;
    }
    return table;
}();

// A shortcut for lanes that touch some of the floats in one aligned 128 bytes, in any order.
bool mark_if_close(uint32_t* bits, LaneMask lanes, const PerLane<uint32_t>& offsets) {
    constexpr uint32_t kSpan = 4 * kWarpSize;
    const uint32_t start = offsets[first_lane(lanes)] / kSpan * kSpan;
    uint32_t floats = 0, beyond = 0;
#pragma GCC ivdep
    for (size_t lane = 0; lane < kWarpSize; ++lane) {
        const uint32_t running = -uint32_t{has_lane(lanes, lane)};
        floats |= (1u << offsets[lane] / 4 % kWarpSize) & running;
        beyond |= (offsets[lane] ^ start) & running;
    }
    if (beyond & ~(kSpan - 4)) return false;
    uint32_t* const words = bits + word_of(start);
    for (unsigned word = 0; word < 4; ++word)
        words[word] |= kBytesOfFloats[floats >> 8 * word & 0xFF];
    return true;
}

bool overlap(const Buffer<uint32_t>& a, const Buffer<uint32_t>& b, size_t words) {
    if (!a || !b) return false;
    uint32_t common = 0;
    for (size_t index = 0; index < words; ++index) common |= a[index] & b[index];
    return common != 0;
}

}  // namespace

void mark_ranges(uint32_t* bits, uint32_t size, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    // The two most frequent cases: a warp touches 128 aligned bytes, or one value.
    if (size == kWordBits && a % (4 * size) == 0 && b == a + size && c == b + size &&
        d == c + size) {
        std::fill_n(bits + word_of(a), 4, UINT32_MAX);
    } else if (a == b && a == c && a == d) {
        mark_range(bits, a, size);
    } else {
        for (const uint32_t offset : {a, b, c, d}) mark_range(bits, offset, size);
    }
}

Snapshots::~Snapshots() {
    for (Snapshot& snapshot : kept_) spares_.insert(std::move(snapshot.other_pages));
}

void Snapshots::keep(Region& region) {
    const std::lock_guard lock(mutex_);
    if (std::ranges::find(kept_, &region, &Snapshot::region) != kept_.end()) return;
    auto spare = spares_.lower_bound(region.size);
    if (spare == spares_.end()) {
        spares_.clear();
        spare = spares_.emplace(region.size, make_buffer<std::byte>(region.size));
    }
    Snapshot snapshot{&region, {}, spares_.extract(spare)};
    std::byte* copy = snapshot.other_pages.mapped().get();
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
        const std::byte* copy = other_pages.mapped().get();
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

uint32_t* Footprint::add(Region& region, bool writing, LaneMask lanes,
                         const PerLane<uint32_t>& offsets, uint32_t size) {
    // Reads of the inputs are not recorded. In return, a write to an input is refused.
    if (!writing && region.role == Role::in) return nullptr;
    Touched& touched = entry(region, false);
    Buffer<uint32_t>& bits = writing ? touched.written : touched.read;
    if (!bits) {
        bits = make_buffer<uint32_t>(words_for(region), Fill::zeros);
        if (writing) snapshots_.keep(region);
    }
    uint32_t* const words = bits.get();
    if (size == 4 && mark_if_close(words, lanes, offsets)) return words;
    for (const unsigned lane : LanesOf{lanes}) mark(words, offsets[lane], size);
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
