// The observer that gathers the cost model's counters during one call of the submission.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "cost/caches.h"
#include "cost/footprint.h"
#include "cost/forecast.h"
#include "cost/host_work.h"
#include "cost/tallies.h"
#include "observer.h"

namespace sim::cost {

class Counters final : public Observer {
  public:
    explicit Counters(Device& device);

    void begin_launch(const Launch& launch) override;
    void end_launch() override;
    void begin_block(Block& block) override;
    void end_block(uint64_t block) override;
    void issue(WarpId id, const Instruction& instruction, LaneMask active,
               LaneMask enabled) override;
    void access(WarpId id, const Access& access) override;
    // Notes a launch that is not run, except for a trial of each kernel.
    void rehearse(const Launch& launch);
    void transfer(Transfer kind, uint64_t bytes);
    // Of pinned or managed memory.
    void allocated(uint64_t address, Transfer kind, uint64_t bytes);
    void freed(uint64_t address);
    // After it has run. Only the first few hundred are kept.
    void command(Command command);
    bool keeps_commands() const { return commands_.size() < kMostCommands; }

    std::string json() const;  // Ends the count of the host's work.

  private:
    static constexpr size_t kMostCommands = 256;

    struct WarpState {
        Path path;
        uint64_t at_last_barrier = 0;   // In rough cycles.
        std::optional<Distance> batch;  // The farthest load of those now in flight.
        bool has_stored = false;        // Since that batch began.
        uint32_t lines = 0;             // Its clock for L1: see BlockCache.
        uint32_t laps = 0;              // Of loops that ptxas unrolls.
    };

    // One instruction.
    struct Site {
        Forecast forecast;
        bool misaligned = false;    // Seen once, it shows that ptxas cannot have merged the loads.
        uint64_t last_address = 0;  // Of a shared atomic.
        // Where it counts, in the launch that ran it last.
        const LaunchTally* launch = nullptr;
        Tally* issued = nullptr;
        Tally* accessed = nullptr;
        Operation operation = Operation::issue;
    };

    // A shared access's conflicts depend only on where its lanes are relative to each other.
    struct Pattern {
        PerLane<uint32_t> offsets;
        LaneMask lanes = 0;
        unsigned size = 0;
        Wavefronts wavefronts;
    };

    void learn(const Program& program);
    WarpState& warp(WarpId id);
    Tally& tally(const Instruction& instruction, Operation operation);
    Access at_fixed_address(Access access, const Allocation& on_host);
    static void wait_for_load(WarpState& state, const Forecast& forecast, Distance distance);
    void count_global(WarpId id, const Access& access, MemoryKind memory);
    void count_local(const Access& access);
    void count_queue(Tally& total, const Access& access, const Footprint& footprint);
    void count_shared(WarpId id, const Access& access, Operation operation);
    Wavefronts conflicts(const Access& access, unsigned size);
    bool is_merged(const Instruction& load) const;

    Device& device_;
    std::deque<LaunchTally> launches_;  // In the order of their first launch.
    std::map<std::pair<const Kernel*, std::array<uint32_t, 7>>, LaunchTally*> by_shape_;
    std::array<TransferTally, size_t(Transfer::kinds)> transfers_;
    std::map<uint64_t, std::pair<Transfer, uint64_t>> allocations_;  // With their sizes.
    std::map<uint64_t, uint64_t> fixed_addresses_;
    uint64_t next_fixed_address_ = kGlobalEnd;
    bool replaces_allocation_ = false;  // Whether it freed one that an earlier call made.
    LaunchCache managed_;               // Never cleared: what has moved to the GPU stays there.
    std::set<const Kernel*> tried_;
    std::set<uint32_t> loops_;  // By site: all that ran, or in a rehearsal those that ran for long.
    std::vector<Command> commands_;
    uint64_t command_count_ = 0;
    std::vector<const Program*> programs_;
    std::vector<Site> sites_;
    std::array<Pattern, 256> patterns_;

    LaunchTally* launch_ = nullptr;
    uint64_t blocks_before_ = 1;  // With a block's index, names it uniquely within the call.
    std::map<uint64_t, std::vector<WarpState>> running_;
    uint64_t blocks_begun_ = 0;  // In this launch.
    uint64_t recent_block_ = 0;
    WarpState* recent_warps_ = nullptr;
    BlockCache l1_;
    BlockCache
        written_;  // Stores go past L1. This only tells how soon a warp comes back to a line.
    CommonLines common_;
    LaunchCache l2_;
    std::unordered_set<uint64_t> constants_;          // The sectors that this launch has read.
    std::unordered_map<uint64_t, uint64_t> atomics_;  // Turns taken, by cache line.
    double queues_cubed_ = 0;
    Path longest_block_;
};

}  // namespace sim::cost
