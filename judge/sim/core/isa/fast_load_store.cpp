#include "isa/fast_load_store.h"

#include <algorithm>

#include "isa/lanewise.h"
#include "memory/fast_access.h"

namespace sim {
namespace {

// In these templates T is the type in memory, of which each lane moves kCount. `Word` is the type
// of the registers.

template <class Address>
void add_to_footprint(Warp& warp, Region& region, bool writing, std::span<const uint32_t> offsets,
                      uint32_t size) {
    if (Locator<Address>::kGlobal && warp.grid.footprint)
        warp.grid.footprint->add(region, writing, offsets, size);
}

template <class Address, class T, class Word>
[[gnu::noinline]] void load_scattered(Warp& warp, const Instruction& instruction) {
    PerLane<uint32_t> offsets;
    const uint32_t size = sizeof(T) * instruction.result_count;
    Region* region = locate_lanes<Address>(warp, instruction, false, size, offsets);
    if (!region) return instruction.run(warp, instruction);
    add_to_footprint<Address>(warp, *region, false, offsets, size);
    const std::byte* data = region->data;
    for (const Operand& result : instruction.results()) {
        produce(warp, result, [&, data](size_t lane) {
            return static_cast<Word>(*reinterpret_cast<const T*>(data + offsets[lane]));
        });
        data += sizeof(T);
    }
}

template <class Address, class T, class Word, unsigned kCount, uint32_t kStep>
[[gnu::always_inline]] inline bool load_groups(Warp& warp, const Instruction& instruction,
                                               const Locator<Address>& locator) {
    constexpr uint32_t kSize = sizeof(T) * kCount;
    GroupOffsets offsets;
    if (!locator.template find_groups<kStep, kSize>(offsets)) return false;
    const std::byte* const data = locator.region->data;
    const bool whole = warp.lanes == kAllLanes;
    Word* rows[kCount];
    for (unsigned index = 0; index < kCount; ++index)
        rows[index] = whole ? warp.result_row<Word>(instruction.result(index)) : warp.spare<Word>();
    add_to_footprint<Address>(warp, *locator.region, false, offsets,
                              (kGroupLanes - 1) * kStep + kSize);
#pragma GCC unroll 4
    for (unsigned group = 0; group < kGroups; ++group) {
        const T* from = reinterpret_cast<const T*>(data + offsets[group]);
        T first[kCount];
        std::copy_n(from, kCount, first);
#pragma omp simd
        for (size_t lane = 0; lane < kGroupLanes; ++lane) {
#pragma GCC unroll 4
            for (unsigned index = 0; index < kCount; ++index) {
                rows[index][group * kGroupLanes + lane] =
                    static_cast<Word>(kStep ? from[lane * kCount + index] : first[index]);
            }
        }
    }
    if (!whole) warp.write_spare<Word>(instruction.result());
    return true;
}

template <class Address, class T, class Word, unsigned kCount>
void load_values(Warp& warp, const Instruction& instruction) {
    // In shared memory it is harmless to read for the lanes that are not running. In global memory
    // such a read would enter the footprint.
    if (warp.lanes == kAllLanes || (kCount == 1 && !Locator<Address>::kGlobal)) {
        const Locator<Address> locator(warp, instruction);
        constexpr uint32_t kSize = sizeof(T) * kCount;
        if (locator.region &&
            (locator.starts_repeated()
                 ? load_groups<Address, T, Word, kCount, 0>(warp, instruction, locator)
                 : load_groups<Address, T, Word, kCount, kSize>(warp, instruction, locator))) {
            return;
        }
    }
    load_scattered<Address, T, Word>(warp, instruction);
}

template <class Address, class T, unsigned kCount>
[[gnu::noinline]] void store_scattered(Warp& warp, const Instruction& instruction) {
    constexpr uint32_t kSize = sizeof(T) * kCount;
    PerLane<uint32_t> offsets;
    Region* region = locate_lanes<Address>(warp, instruction, true, kSize, offsets);
    if (!region) return instruction.run(warp, instruction);
    add_to_footprint<Address>(warp, *region, true, offsets, kSize);
    const WordOf<T>* rows[kCount];
    for (unsigned index = 0; index < kCount; ++index)
        rows[index] = warp.row<T>(instruction.source(1 + index));
    std::byte* const data = region->data;
    T differences = 0;
    for (const unsigned lane : LanesOf{warp.lanes}) {
        T* to = reinterpret_cast<T*>(data + offsets[lane]);
#pragma GCC unroll 4
        for (unsigned index = 0; index < kCount; ++index) {
            const auto value = static_cast<T>(rows[index][lane]);
            differences |= std::exchange(to[index], value) ^ value;
        }
    }
    count_write(warp, *region, MemoryForm::of(instruction).kind, std::popcount(warp.lanes) * kSize,
                differences != 0);
}

template <class Address, class T, unsigned kCount>
void store_values(Warp& warp, const Instruction& instruction) {
    constexpr uint32_t kSize = sizeof(T) * kCount;
    if (warp.lanes != kAllLanes) return store_scattered<Address, T, kCount>(warp, instruction);
    const Locator<Address> locator(warp, instruction);
    Region* const region = locator.region;
    GroupOffsets offsets;
    if (!region || region->kind == MemoryKind::constant ||
        !locator.template find_groups<kSize, kSize>(offsets)) {
        return store_scattered<Address, T, kCount>(warp, instruction);
    }
    add_to_footprint<Address>(warp, *region, true, offsets, kGroupLanes * kSize);
    const WordOf<T>* rows[kCount];
    for (unsigned index = 0; index < kCount; ++index)
        rows[index] = warp.row<T>(instruction.source(1 + index));
    std::byte* const data = region->data;
    T differences[kGroupLanes] = {};
#pragma GCC unroll 4
    for (unsigned group = 0; group < kGroups; ++group) {
        T* to = reinterpret_cast<T*>(data + offsets[group]);
#pragma omp simd
        for (size_t lane = 0; lane < kGroupLanes; ++lane) {
#pragma GCC unroll 4
            for (unsigned index = 0; index < kCount; ++index) {
                const auto value = static_cast<T>(rows[index][group * kGroupLanes + lane]);
                differences[lane] |= to[lane * kCount + index] ^ value;
                to[lane * kCount + index] = value;
            }
        }
    }
    uint64_t words[sizeof(T)], changed = 0;
    std::memcpy(words, differences, sizeof words);
    for (const uint64_t word : words) changed |= word;
    count_write(warp, *region, MemoryForm::of(instruction).kind, kWarpSize * kSize, changed);
}

template <class Address>
Handler load_for(const Instruction& instruction, Type type) {
    const unsigned count = instruction.result_count;
    const auto is_wide = [](const Operand& result) { return result.bits == 64; };
    const bool wide = bits_of(type) == 64 || std::ranges::all_of(instruction.results(), is_wide);
    if (!wide && std::ranges::any_of(instruction.results(), is_wide)) return nullptr;
    const auto bind = [&]<class T>(T) -> Binding {
        using Unsigned = std::make_unsigned_t<T>;
        if constexpr (sizeof(T) == 8) {
            if (count == 2) return {load_values<Address, T, T, 2>};
            return {count == 1 ? load_values<Address, T, T, 1> : nullptr};
        } else if constexpr (sizeof(T) == 4) {
            if (wide) return {count == 1 ? load_values<Address, T, uint64_t, 1> : nullptr};
            if (count == 4) return {load_values<Address, Unsigned, Unsigned, 4>};
            return {count == 2 ? load_values<Address, Unsigned, Unsigned, 2>
                               : load_values<Address, Unsigned, Unsigned, 1>};
        } else {
            if (wide) return {};
            return {count == 1 ? load_values<Address, T, uint32_t, 1>
                               : load_scattered<Address, T, uint32_t>};
        }
    };
    return for_type<uint8_t, uint16_t, int32_t, uint32_t, uint64_t>(type, bind).run;
}

template <class Address>
Handler store_for(unsigned bits, unsigned count) {
    switch (bits * 8 + count) {
        case 8 * 8 + 1:
            return store_values<Address, uint8_t, 1>;
        case 8 * 8 + 4:
            return store_scattered<Address, uint8_t, 4>;
        case 16 * 8 + 1:
            return store_values<Address, uint16_t, 1>;
        case 32 * 8 + 1:
            return store_values<Address, uint32_t, 1>;
        case 32 * 8 + 2:
            return store_values<Address, uint32_t, 2>;
        case 32 * 8 + 4:
            return store_values<Address, uint32_t, 4>;
        case 64 * 8 + 1:
            return store_values<Address, uint64_t, 1>;
        default:
            return nullptr;
    }
}

}  // namespace

// Volatile and atomic accesses to global memory depend on the order of blocks, so they have no
// fast handler.

Handler fast_load(const Instruction& instruction, MemoryForm form, Type type) {
    if (is_shared_address(instruction, form)) return load_for<uint32_t>(instruction, type);
    if (!is_global_address(form) || form.kind != AccessKind::read) return nullptr;
    return load_for<uint64_t>(instruction, type);
}

Handler fast_store(const Instruction& instruction, MemoryForm form, Type type, unsigned elements) {
    const unsigned bits = bits_of(type);
    for (const Operand& value : instruction.sources().subspan(1, elements)) {
        if (!fits(value, bits)) return nullptr;
    }
    if (is_shared_address(instruction, form)) return store_for<uint32_t>(bits, elements);
    if (!is_global_address(form) || form.kind != AccessKind::write) return nullptr;
    return store_for<uint64_t>(bits, elements);
}

}  // namespace sim
