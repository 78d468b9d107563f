// What the sampled blocks of one launch wrote to global memory.
//
// Blocks that run without checks, or are skipped, change the states of whole regions. This log puts
// back the states of the bytes that the sampled blocks wrote. No other block of the launch can have
// written those bytes without a race, unless it used an atomic.
#pragma once

#include <vector>

#include "checks/byte_states.h"
#include "memory/access.h"

namespace sim {

class WriteLog {
  public:
    void add(const Access& access, const Span& span);
    // The block's writes are kept only if it ran to its end with every warp checked. Otherwise it
    // may have changed the same bytes again.
    void end_block(bool keep);

    // After the other blocks ran without checks.
    void restore_undefined() const;
    // After the other blocks were skipped, and the regions were made unknown.
    void restore_known() const;

  private:
    struct Write {
        Region* region;
        uint64_t offset, size;
        bool is_atomic;
        ByteState state = kComputed;  // At the end of the block.
    };

    std::vector<Write> of_block_, kept_;
    bool overflowed_ = false;
};

}  // namespace sim
