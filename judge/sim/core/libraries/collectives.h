// What NCCL's operations compute, once every rank has made its call.
#pragma once

#include <vector>

#include "libraries/include/nccl.h"
#include "runtime/work.h"

namespace sim::libraries {

enum class Pattern { all_reduce, reduce, reduce_scatter, broadcast, all_gather, send, receive };

// One rank's arguments.
struct Contribution {
    Pattern pattern;
    const char* api;
    uint64_t from, to, count;
    ncclDataType_t type;
    ncclRedOp_t reduction = ncclSum;
    int partner = 0;  // The root, or the other end of a send or a receive.
    int gpu = 0;
};

uint64_t size_of(ncclDataType_t type);
// `parts` has one for each rank, or else a send and its receive.
runtime::LibraryWork collective_work(std::vector<Contribution> parts, runtime::CallSite site);

}  // namespace sim::libraries
