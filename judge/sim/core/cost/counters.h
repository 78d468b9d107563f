// The observer that gathers the cost model's counters during one call of the submission.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "cost/caches.h"
#include "cost/footprint.h"
#include "cost/forecast.h"
#include "cost/tallies.h"
#include "observer.h"

namespace sim::cost {

class Counters final : public Observer {
  public:
    void begin_launch(const Launch& launch) override;
    void end_launch() override;
    void begin_block(Block& block) override;
    void end_block(uint64_t block) override;
    void issue(WarpId id, const Instruction& instruction, LaneMask active,
               LaneMask enabled) override;
    void access(WarpId id, const Access& access) override;
    void transfer(Transfer kind, uint64_t bytes);

    std::string json() const;

  private:
    struct WarpState {
        Path path;
        uint64_t at_last_barrier = 0;   // In rough cycles.
        std::optional<Distance> batch;  // The farthest load of those now in flight.
        bool has_stored = false;        // Since that batch began.
    };

    // One instruction.
    struct Site {
        Forecast forecast;
        bool misaligned = false;  // Seen once, it shows that ptxas cannot have merged the loads.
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
    void count_global(WarpId id, const Access& access, Operation operation);
    void count_shared(WarpId id, const Access& access, Operation operation);
    Wavefronts conflicts(const Access& access, unsigned size);
    bool is_merged(const Instruction& load) const;

    std::deque<LaunchTally> launches_;  // In the order of their first launch.
    std::map<std::pair<const Kernel*, std::array<uint32_t, 7>>, LaunchTally*> by_shape_;
    std::array<TransferTally, size_t(Transfer::kinds)> transfers_;
    std::vector<const Program*> programs_;
    std::vector<Site> sites_;
    std::array<Pattern, 256> patterns_;

    LaunchTally* launch_ = nullptr;
    uint64_t blocks_before_ = 1;  // With a block's index, names it uniquely within the call.
    std::map<uint64_t, std::vector<WarpState>> running_;
    uint64_t recent_block_ = 0;
    WarpState* recent_warps_ = nullptr;
    BlockCache l1_;
    LaunchCache l2_;
    std::unordered_map<uint64_t, uint64_t> atomics_;  // By address.
    uint64_t longest_queue_ = 0;
};

}  // namespace sim::cost
