// What ptxas will probably make of each PTX instruction.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "program.h"

namespace sim::cost {

inline constexpr unsigned kUnrolling = 4;

struct Forecast {
    uint16_t slots = 1;  // Machine instructions, a slow one counting as several.
    uint16_t lane_flops = 0;
    bool is_tensor = false;
    bool is_division = false;  // Of integers.
    bool lengthens = false;    // Whether it adds to the longest chain of dependent instructions.
    bool ends_batch = false;   // Whether later loads cannot be issued along with earlier ones.
    bool is_unrolled = false;  // It ends a loop of which ptxas joins kUnrolling laps into one.
    bool is_barrier = false;
    bool is_shuffle = false;    // These take a turn at shared memory's crossbar.
    bool is_read_only = false;  // A load that may pass a store.
    bool follows_load = false;  // A load that must wait for another one to give its address.
    bool is_combined = false;   // An atomic whose lanes at one address are merged into one.
    bool is_float = false;
    // If it opens a loop with kUnrolling global loads or more: the site of that loop's last branch.
    std::optional<uint32_t> opens_unrolled;
    // Neighbouring shared loads become one wide load, if their base turns out to be aligned.
    uint8_t merged_bytes = 0;  // Set in the first of them.
    uint32_t behind = 0;       // In the others: how many instructions earlier the first one is.
};

// One for each instruction.
std::vector<Forecast> forecast(const Program& program, const Function& function);

}  // namespace sim::cost
