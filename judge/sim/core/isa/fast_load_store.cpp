#include "isa/fast_load_store.h"

#include <algorithm>

#include "isa/lanewise.h"
#include "memory/fast_access.h"

namespace sim {
namespace {

// In these templates T is the type in memory, of which each lane moves kCount. `Word` is the type
// of the registers.

// A grid-stride loop jumps too far for the processor to predict. This many jumps ahead is enough to
// hide the wait for memory.
constexpr int64_t kPrefetchSteps = 4;

template <uint32_t kBytes, class Address>
[[gnu::always_inline]] inline void add_to_footprint(const Groups<Address>& groups) {
    const auto& [a, b, c, d] = groups.offsets;
    if (kIsGlobal<Address> && groups.view.footprint)
        mark_ranges(groups.view.footprint, kBytes, a, b, c, d);
}

template <class Address, class T, class Word>
[[gnu::noinline]] void load_scattered(Warp& warp, const Instruction& instruction) {
    PerLane<uint32_t> offsets;
    const uint32_t size = sizeof(T) * instruction.result_count;
    const Region* region = begin_access<Address>(warp, instruction.source(0), false, size, offsets);
    if (!region) return instruction.run(warp, instruction);
    const std::byte* data = region->data;
    for (const Operand& result : instruction.results()) {
        produce(warp, result, [&, data](size_t lane) {
            return static_cast<Word>(*reinterpret_cast<const T*>(data + offsets[lane]));
        });
        data += sizeof(T);
    }
}

template <class T, class Word, unsigned kCount, uint32_t kStep, class Address>
[[gnu::always_inline]] inline void load_groups(Warp& warp, const Instruction& instruction,
                                               Groups<Address>& groups) {
    constexpr uint32_t kSize = sizeof(T) * kCount;
    if (!groups.template match<kStep, kSize>())
        return load_scattered<Address, T, Word>(warp, instruction);
    const std::byte* const data = groups.view.data;
    const bool whole = kIsGlobal<Address> || kCount > 1 || warp.lanes == kAllLanes;
    Word* rows[kCount];
    for (unsigned index = 0; index < kCount; ++index)
        rows[index] = whole ? warp.result_row<Word>(instruction.result(index)) : warp.spare<Word>();
#pragma GCC unroll 4
    for (unsigned group = 0; group < kGroups; ++group) {
        const T* from = reinterpret_cast<const T*>(data + groups.offsets[group]);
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
    if (!whole) return warp.write_spare<Word>(instruction.result());
    if constexpr (kIsGlobal<Address> && kStep != 0) {
        const int64_t offset = groups.offsets[0];
        const int64_t jump = offset - std::exchange(groups.view.last_offset, offset);
        const auto ahead = reinterpret_cast<uintptr_t>(data) + offset + kPrefetchSteps * jump;
        for (uint32_t line = 0; line < kWarpSize * kSize; line += 64)
            __builtin_prefetch(reinterpret_cast<const void*>(ahead + line));
    }
    add_to_footprint<(kGroupLanes - 1) * kStep + kSize>(groups);
}

template <class Address, class T, class Word, unsigned kCount>
void load_values(Warp& warp, const Instruction& instruction) {
    // In shared memory it is harmless to read for the lanes that are not running. In global memory
    // such a read would enter the footprint.
    if ((kIsGlobal<Address> || kCount > 1) && warp.lanes != kAllLanes)
        return load_scattered<Address, T, Word>(warp, instruction);
    Groups<Address> groups(warp, instruction.operands[kCount], false);
    if (groups.starts_repeated()) {
        load_groups<T, Word, kCount, 0>(warp, instruction, groups);
    } else {
        load_groups<T, Word, kCount, sizeof(T) * kCount>(warp, instruction, groups);
    }
}

// Whether anything depends on knowing if a store changed memory. If not, the store need not wait
// for the old values to arrive from memory.
bool needs_comparison(const Grid& grid, AccessKind kind) {
    return kind != AccessKind::write || grid.looks_for_deadlock;
}

// A store has no results, so its operands are the address and then the values.

template <class Address, class T, unsigned kCount>
[[gnu::noinline]] void store_scattered(Warp& warp, const Instruction& instruction) {
    constexpr uint32_t kSize = sizeof(T) * kCount;
    PerLane<uint32_t> offsets;
    Region* region = begin_access<Address>(warp, instruction.operands[0], true, kSize, offsets);
    if (!region) return instruction.run(warp, instruction);
    const WordOf<T>* rows[kCount];
    for (unsigned index = 0; index < kCount; ++index)
        rows[index] = warp.row<T>(instruction.operands[1 + index]);
    std::byte* const data = region->data;
    const AccessKind kind = MemoryForm::of(instruction).kind;
    bool changed = true;
    if (needs_comparison(warp.grid, kind)) {
        changed = false;
        for (const unsigned lane : LanesOf{warp.lanes}) {
            const T* old = reinterpret_cast<T*>(data + offsets[lane]);
            for (unsigned index = 0; index < kCount; ++index)
                changed |= old[index] != static_cast<T>(rows[index][lane]);
        }
    }
    for (const unsigned lane : LanesOf{warp.lanes}) {
        T* to = reinterpret_cast<T*>(data + offsets[lane]);
        for (unsigned index = 0; index < kCount; ++index)
            to[index] = static_cast<T>(rows[index][lane]);
    }
    count_write(warp, *region, kind, std::popcount(warp.lanes) * kSize, changed);
}

template <class Address, class T, unsigned kCount>
void store_values(Warp& warp, const Instruction& instruction) {
    constexpr uint32_t kSize = sizeof(T) * kCount;
    Groups<Address> groups(warp, instruction.operands[0], true);
    if (warp.lanes != kAllLanes || needs_comparison(warp.grid, MemoryForm::of(instruction).kind) ||
        !groups.template match<kSize, kSize>())
        return store_scattered<Address, T, kCount>(warp, instruction);
    const WordOf<T>* rows[kCount];
    for (unsigned index = 0; index < kCount; ++index)
        rows[index] = warp.row<T>(instruction.operands[1 + index]);
    std::byte* const data = groups.view.data;
#pragma GCC unroll 4
    for (unsigned group = 0; group < kGroups; ++group) {
        T* to = reinterpret_cast<T*>(data + groups.offsets[group]);
#pragma omp simd
        for (size_t lane = 0; lane < kGroupLanes; ++lane) {
#pragma GCC unroll 4
            for (unsigned index = 0; index < kCount; ++index) {
                to[lane * kCount + index] = static_cast<T>(rows[index][group * kGroupLanes + lane]);
            }
        }
    }
    if (kIsGlobal<Address>)
        count_write(warp, *groups.view.region, AccessKind::write, kWarpSize * kSize, true);
    add_to_footprint<kGroupLanes * kSize>(groups);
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
