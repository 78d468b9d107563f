// Choosing the blocks of a launch that stand for the others.
#pragma once

#include <vector>

#include "device.h"

namespace sim {

// Linear indices, the most useful first: the first and last block, the grid's corners, a block on
// each far edge, a few others, and then the neighbours of all of these. Two launches with the same
// grid get the same sample, so that their accesses can be compared.
std::vector<uint64_t> choose_sample(Dim3 grid, uint64_t seed);

}  // namespace sim
