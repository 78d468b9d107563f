// A warp's 32 lanes, as bit masks and as arrays that the compiler can vectorise.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace sim {

inline constexpr unsigned kWarpSize = 32;

using LaneMask = uint32_t;
inline constexpr LaneMask kAllLanes = ~LaneMask{0};

template <class T>
struct alignas(64) PerLane : std::array<T, kWarpSize> {};

// A table, because reading it vectorises even on processors that cannot shift each lane
// differently.
inline constexpr PerLane<LaneMask> kLaneBit = [] {
    PerLane<LaneMask> bits{};
    for (unsigned lane = 0; lane < kWarpSize; ++lane) bits[lane] = LaneMask{1} << lane;
    return bits;
}();

inline bool has_lane(LaneMask lanes, unsigned lane) { return (lanes & kLaneBit[lane]) != 0; }
inline unsigned first_lane(LaneMask lanes) { return std::countr_zero(lanes); }

// for (unsigned lane : LanesOf{mask})
struct LanesOf {
    LaneMask rest;

    LanesOf begin() const { return *this; }
    LanesOf end() const { return {0}; }
    unsigned operator*() const { return first_lane(rest); }
    void operator++() { rest &= rest - 1; }
    bool operator==(const LanesOf&) const = default;
};

// Calls `body(lane)` for all 32 lanes. No call may depend on another.
template <class Body>
[[gnu::always_inline]] inline void all_lanes(Body body) {
#pragma omp simd
    for (size_t lane = 0; lane < kWarpSize; ++lane) body(lane);
}

template <class Test>
[[gnu::always_inline]] inline LaneMask lanes_where(Test test) {
    LaneMask lanes = 0;
#ifdef __AVX2__
    // This processor can collect the sign bits of eight words in one instruction.
    typedef float Eight [[gnu::vector_size(32), gnu::may_alias]];
    alignas(32) uint32_t words[kWarpSize];
    all_lanes([&](size_t lane) { words[lane] = -static_cast<uint32_t>(test(lane)); });
    for (unsigned first = 0; first < kWarpSize; first += 8)
        lanes |= LaneMask(__builtin_ia32_movmskps256(*reinterpret_cast<Eight*>(words + first)))
                 << first;
#else
// An `omp simd` reduction would end in a slow scalar loop.
#pragma GCC ivdep
    for (size_t lane = 0; lane < kWarpSize; ++lane)
        lanes |= kLaneBit[lane] & -static_cast<LaneMask>(test(lane));
#endif
    return lanes;
}

// Whether `word(lane)` is not zero in at least one lane.
template <class Word>
[[gnu::always_inline]] inline bool any_lane(Word word) {
    uint32_t all = 0;
#pragma GCC ivdep
    for (size_t lane = 0; lane < kWarpSize; ++lane) all |= word(lane);
    return all != 0;
}

inline LaneMask merge(LaneMask old, LaneMask fresh, LaneMask lanes) {
    return (old & ~lanes) | (fresh & lanes);
}

template <class Word>
inline void merge(Word* row, const Word* fresh, LaneMask lanes) {
    all_lanes([&](size_t lane) {
        const Word chosen = -Word{has_lane(lanes, lane)};
        row[lane] = (row[lane] & ~chosen) | (fresh[lane] & chosen);
    });
}

}  // namespace sim
