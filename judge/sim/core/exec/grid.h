// One launch in progress.
#pragma once

#include <memory>
#include <vector>

#include "exec/block.h"
#include "machine.h"

namespace sim {

class AtomicLog;
class Footprint;
class UndoLog;

struct Counts {
    uint64_t warp_instructions = 0;
    uint64_t host_read_bytes = 0;  // Between the others, or g++ adds those two as a slow vector.
    uint64_t thread_instructions = 0;

    void add(uint64_t instructions, LaneMask lanes) {
        warp_instructions += instructions;
        thread_instructions += instructions * std::popcount(lanes);
    }
};

class Grid {
  public:
    Grid(Machine& machine, const Launch& launch);
    // Adds its counts to the call's totals, unless it ran only a share of the blocks.
    ~Grid();

    // Runs the launch as the call's options say, or throws a Fault.
    void run();
    // These two leave out the blocks that ran early; see Sampling.
    void run_all();
    void run_blocks(uint64_t first, uint64_t end);
    // For the sampler. See Block::start for `check_limit`.
    void run_block(uint64_t index, uint64_t check_limit);
    void drop_blocks() {
        resident_.clear();
        looks_for_deadlock = false;
    }
    void begin_race_checks();
    void update_budget();
    // Comes before anything whose effect depends on the order in which blocks run.
    void require_order();

    Region* global_region(uint64_t address) {
        Region*& cached = region_cache_[(address >> 30) % region_cache_.size()];
        if (!cached || address - cached->address >= cached->size) {
            cached = machine.memory.holding(address);
            if (cached && !machine.memory.is_reachable(*cached, launch.gpu)) cached = nullptr;
        }
        return cached;
    }
    // For a kernel's own free().
    bool release(uint64_t address);
    // Ends the launch if it is past its budget or was interrupted. Otherwise it shows its progress.
    [[gnu::cold]] void check_budget(const Warp& warp, const Instruction& instruction);

    Machine& machine;
    const Launch& launch;
    const bool checked;  // Whether the call gives every check to every block.
    Observer* const observer;
    // If a kernel can see the order of its threads, its warps and its last few blocks run backward.
    // An answer that relies on the order then comes out wrong. This is off for the cost model,
    // which needs the usual order.
    const bool contrary;
    // These two are set when it shares the blocks with other host threads.
    Footprint* footprint = nullptr;
    AtomicLog* atomic_log = nullptr;
    UndoLog* undo_log = nullptr;  // Set in a preview.
    bool used_atomics = false;    // In global memory.
    Views<30> views;              // Allocations lie more than 2^30 bytes apart.
    Region parameters;
    std::vector<std::array<PerLane<uint32_t>, 3>> thread_indices;  // [warp][axis]
    uint64_t workspace = 0;                                        // For grid.sync().

    Counts counts;
    uint64_t budget = 0;      // What the call has left, or the sampler's limit if that is less.
    uint64_t next_check = 0;  // The count of warp instructions past which `check_budget` is due.
    uint64_t changes = 0;     // Counts stores that changed memory, and exits.
    uint64_t signals = 0;     // Counts those of the stores that were atomic or volatile.
    // While this is false, `changes` need not count plain stores.
    bool looks_for_deadlock = false;

    // Set by the sampler:
    Sampler* sampler = nullptr;  // It chooses the checks for each block that starts.
    WriteLog* write_log = nullptr;
    bool tracks_unknown = false;    // Taints follow unknown values; see sampling/unknown.h.
    bool writes_unknown = false;    // Whatever is written to global memory is unknown.
    bool warps_stop_alone = false;  // See Block::stop_checks.
    // A block with no checks could order two checked blocks, by fences that are not recorded.
    bool may_pass_on_fences = false;
    bool partly_checked = false;  // Some warp has run without checks.

    bool finds_races = false;
    uint32_t first_serial = 0;         // Of its warps.
    uint32_t earliest_concurrent = 0;  // No warp with a lower serial number can race with them.
    ReleaseGraph releases;

  private:
    void start_block(uint64_t index, uint64_t check_limit);
    void admit_blocks();
    bool share_remaining_blocks();
    void resume_blocks();
    [[noreturn]] void fail_deadlock() const;

    std::array<Region*, 64> region_cache_{};
    uint64_t next_block_ = 0, end_block_ = 0;
    bool may_share_ = false;  // Whether other host threads may still be asked to help.
    uint64_t work_before_trial_ = 0;
    size_t most_resident_;
    std::vector<std::unique_ptr<Block>> resident_;  // Suspended.
    std::unique_ptr<Block> spare_;
};

}  // namespace sim
