// Values that are unknown because the blocks that could have computed them were skipped.
//
// A launch that can reach such a value follows it with the taints that otherwise follow undefined
// values, but under stricter rules: a result is unknown if any part of it could be. An unknown
// value never causes a finding. Where one would decide what a block does, the block is dropped.
#pragma once

#include <vector>

#include "checks/byte_states.h"
#include "memory/access.h"

namespace sim {

struct Machine;

// Thrown to stop a block, with no finding. It then counts as skipped.
struct Dropped {};

// Drops the block unless the instruction can pass its unknown operands on to its results.
void require_known_operands(Warp& warp, const Instruction& instruction, LaneMask active);
// Takes the place of read_taint.
Taint read_unknown(const Access& access, const Span& span, uint32_t offset, uint32_t size);

void make_unknown(Machine& machine, Region& region);
// Comes before a copy, to notice unknown bytes that go where the host can read them.
void notice_unknown_copy(Machine& machine, uint64_t to, uint64_t from, uint64_t size);
// The ranges of the region's bytes that are not unknown, as [start, end).
std::vector<std::pair<uint64_t, uint64_t>> known_ranges(const Region& region);

}  // namespace sim
