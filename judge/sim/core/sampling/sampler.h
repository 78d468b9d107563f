// Running a launch with checks on a sample of its blocks, or running only that sample.
#pragma once

#include <algorithm>
#include <map>
#include <vector>

#include "sampling/kernel_facts.h"
#include "sampling/write_log.h"

namespace sim {

class Grid;
struct Machine;

// The state of sampling that outlives a Sampler.
struct Sampling {
    // Warp instructions that one kernel's launches have used in this call.
    struct Spent {
        uint64_t checking = 0;  // With checks, in launches that ran whole.
        uint64_t sampling = 0;  // Beyond the call's `sample_after`.
    };

    bool ran_early(uint64_t block) const { return std::ranges::binary_search(early_blocks, block); }

    std::map<const Kernel*, KernelFacts> facts;
    std::map<const Kernel*, Spent> spent;
    bool has_skipped = false;  // In any call, so memory may hold unknown values.

    // Of the present launch, for every host thread that runs a share of it:
    std::vector<uint64_t> early_blocks;  // Sorted. They ran before the others.
    uint64_t work_limit = UINT64_MAX;    // Past this many warp instructions, blocks are dropped.
};

class Sampler {
  public:
    static bool is_needed(const Machine& machine);

    explicit Sampler(Grid& grid);
    ~Sampler();
    void run();

    // For blocks that run in their own order: how many of this one's instructions to check. Throws
    // Dropped if the launch turns out to be too long.
    uint64_t admit(uint64_t block);

  private:
    void run_sample_first();
    void run_in_order();
    // Returns whether the blocks outside the sample must be skipped.
    bool run_sample(bool skipping);
    void run_rest();
    // Returns false if the block was dropped.
    bool run_alone(uint64_t block, uint64_t check_limit);
    template <class Action>
    bool within(uint64_t work, Action action);

    uint64_t check_limit(uint64_t block) const;
    uint64_t allowance_left() const;
    bool predicts_overrun(uint64_t blocks_run) const;
    void make_writable_unknown();

    Grid& grid_;
    Machine& machine_;
    const KernelFacts& facts_;
    Sampling::Spent& spent_;
    const uint64_t blocks_;
    const bool may_skip_;
    const uint64_t check_work_, sample_work_;  // This launch's shares; see Sampling::Spent.
    bool checks_every_block_ = false;
    std::vector<uint64_t> sample_;
    uint64_t started_ = 0, finished_ = 0;
    WriteLog log_;
};

}  // namespace sim
