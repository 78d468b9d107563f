// A thread block that can be suspended and resumed: its warps, shared memory and barriers.
#pragma once

#include <memory>
#include <vector>

#include "exec/warp.h"
#include "memory/region.h"
#include "memory/views.h"

namespace sim {

inline constexpr unsigned kBarriers = 16;

// The modifiers of a barrier instruction.
struct BarrierForm {
    enum class Action : uint8_t { sync, arrive, count, all, any };

    Action action;
    bool aligned;  // Every thread of the block must use this very instruction.
    uint16_t unused = 0;
};

class Block {
  public:
    explicit Block(Grid& grid);

    // Makes this object the block with the given linear index, at its first instruction. Its warps
    // share `check_limit` instructions, which are checked for races and undefined values.
    void start(uint64_t linear_index, uint64_t check_limit);
    // The warp has used its share. It runs on with only bounds checks, and so do the other warps if
    // they could depend on what it does.
    void stop_checks(Warp& warp);
    // Returns true once all its threads have exited, and false when it gives way to other blocks.
    bool run();

    Region* shared_region(uint32_t window) {
        return window < shared_.size() && shared_[window] ? shared_[window].get()
                                                          : add_reserved(window);
    }
    bool has_warp(uint32_t serial) const { return serial - first_serial < warp_count_; }

    Grid& grid;
    uint64_t index = 0;
    Dim3 position;
    uint32_t first_serial = 0;
    bool checked = false;  // Whether any of its warps may be.
    BlockClock clock;
    bool exited_before_barrier = false;  // Some thread exited, and the others passed a barrier.
    std::vector<std::unique_ptr<Warp>> warps;
    Views<kWindowBits> views;

  private:
    struct Barrier {
        uint32_t arrived = 0, waiting = 0;  // One bit for each warp.
        uint32_t expected_threads = 0;      // 0 for all that have not exited.
        uint32_t threads = 0, votes = 0;
        Knowledge knowledge = 0;
        const Instruction* instruction = nullptr;  // That of the first thread to arrive.
        unsigned thread = 0;                       // The index of that thread.
    };

    Region* add_reserved(uint32_t window);
    void add_shared(uint32_t window, uint32_t size, const std::string& name);

    // rounds.cpp
    Warp& warp_at(unsigned turn) const;
    Warp* run_in_step(uint64_t& signals);

    // barriers.cpp
    void arrive(Warp& warp);
    bool open_if_complete(Barrier& barrier);
    [[noreturn]] void fail_stuck();

    const uint32_t warp_count_;
    uint32_t live_warps_ = 0;                      // One bit for each.
    uint32_t barriers_in_use_ = 0;                 // One bit for each.
    std::vector<std::unique_ptr<Region>> shared_;  // By window.
    std::vector<Region*> shared_in_use_;
    Barrier barriers_[kBarriers];
};

}  // namespace sim
