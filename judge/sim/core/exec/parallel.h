// Running a launch's blocks on several host threads, with exactly the result of one thread.
//
// The threads assume that no block reads or writes bytes that another block writes, and they
// record what they touch. Memory is restored and the blocks run in order if that assumption was
// wrong, if a block faults, or if a block does something that depends on the order of blocks, such
// as printing or using the result of a global atomic. For other atomics, see atomic_log.h.
#pragma once

#include <cstdint>

namespace sim {

class Grid;

// Runs the blocks from `first` to just before `end`, or changes nothing and returns false. It also
// returns false if they are too little work to be worth sharing. `work_per_block` is an estimate,
// in warp instructions.
bool run_in_parallel(Grid& grid, uint64_t first, uint64_t end, double work_per_block);

}  // namespace sim
