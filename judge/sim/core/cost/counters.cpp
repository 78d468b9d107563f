#include "cost/counters.h"

#include <algorithm>
#include <utility>

#include "exec/block.h"

namespace sim::cost {
namespace {

Operation operation_of(const Access& access, Operation load) {
    const int offset = access.kind == AccessKind::atomic_update ? 2 : writes(access.kind);
    return Operation(int(load) + offset);
}

void keep_if_worst(Sample& worst, const Access& access, unsigned needed, unsigned ideal) {
    if (std::pair(needed - ideal, needed) > std::pair(worst.needed - worst.ideal, worst.needed))
        worst = {needed, ideal, access.size, access.lanes, access.addresses};
}

// Loads that are in flight together cost one wait, as long as the farthest of them takes.
void wait_for(Path& path, std::optional<Distance>& batch, Distance distance) {
    if (batch && *batch >= distance) return;
    if (batch) --path.waits[*batch];
    ++path.waits[distance];
    batch = distance;
}

}  // namespace

void Counters::learn(const Program& program) {
    if (std::ranges::count(programs_, &program)) return;
    programs_.push_back(&program);
    for (const Function& function : program.functions) {
        const std::vector<Forecast> forecasts = forecast(function);
        for (size_t index = 0; index < forecasts.size(); ++index) {
            const uint32_t site = function.code[index].site;
            if (site >= sites_.size()) sites_.resize(site + 1);
            sites_[site].forecast = forecasts[index];
        }
    }
}

void Counters::begin_launch(const Launch& launch) {
    const Kernel& kernel = *launch.kernel;
    learn(*kernel.program);
    const Dim3 grid = launch.grid, block = launch.block;
    const uint32_t shared = kernel.static_shared_bytes + launch.dynamic_shared_bytes;
    LaunchTally*& found =
        by_shape_[{&kernel, {grid.x, grid.y, grid.z, block.x, block.y, block.z, shared}}];
    if (!found)
        found = &launches_.emplace_back(
            LaunchTally{kernel.name, grid, block, kernel.registers, shared});
    launch_ = found;
    ++launch_->launches;
}

void Counters::end_launch() {
    while (!running_.empty()) end_block(running_.begin()->first);
    blocks_before_ += launch_->grid.volume();
    l2_.clear();
    atomics_.clear();
    longest_queue_ = 0;
}

void Counters::begin_block(Block& block) {
    ++launch_->blocks;
    running_[block.index].resize((launch_->block.volume() + kWarpSize - 1) / kWarpSize);
}

void Counters::end_block(uint64_t block) {
    const auto cycles = [](const WarpState& warp) { return warp.path.rough_cycles(); };
    const std::vector<WarpState>& warps = running_[block];
    launch_->path += std::ranges::max_element(warps, {}, cycles)->path;
    const uint64_t together =
        std::ranges::max_element(warps, {}, &WarpState::at_last_barrier)->at_last_barrier;
    uint64_t longest = 0;
    for (const WarpState& warp : warps) {
        const uint64_t life = together + cycles(warp) - warp.at_last_barrier;
        launch_->warp_cycles_alive += life;
        longest = std::max(longest, life);
    }
    launch_->warp_cycles_held += longest * warps.size();
    running_.erase(block);
    recent_warps_ = nullptr;
}

void Counters::transfer(Transfer kind, uint64_t bytes) {
    ++transfers_[size_t(kind)].count;
    transfers_[size_t(kind)].bytes += bytes;
}

inline Counters::WarpState& Counters::warp(WarpId id) {
    if (!recent_warps_ || recent_block_ != id.block)
        recent_warps_ = running_[recent_block_ = id.block].data();
    return recent_warps_[id.warp];
}

Tally& Counters::tally(const Instruction& instruction, Operation operation) {
    Site& site = sites_[instruction.site];
    if (!site.accessed || site.operation != operation) {
        site.accessed =
            &launch_->lines[{instruction.location->file, instruction.location->line, operation}];
        site.operation = operation;
    }
    return *site.accessed;
}

inline bool Counters::is_merged(const Instruction& load) const {
    const uint32_t behind = sites_[load.site].forecast.behind;
    return behind && !sites_[load.site - behind].misaligned;
}

void Counters::issue(WarpId id, const Instruction& instruction, LaneMask active, LaneMask enabled) {
    Site& site = sites_[instruction.site];
    const Forecast& forecast = site.forecast;
    if (!forecast.slots || is_merged(instruction)) return;
    if (site.launch != launch_) {
        site.launch = launch_;
        site.accessed = nullptr;
        site.issued = &tally(instruction, Operation::issue);
    }
    Tally& issued = *site.issued;
    ++issued.count;
    issued.lanes += std::popcount(active);
    issued.slots += forecast.slots;
    issued.flops += forecast.lane_flops * std::popcount(enabled);

    WarpState& state = warp(id);
    state.path.slots += forecast.slots;
    state.path.dependent += forecast.lengthens * forecast.slots;
    if (forecast.ends_batch) {
        if (forecast.is_barrier) {
            ++state.path.barriers;
            state.at_last_barrier = state.path.rough_cycles();
        }
        state.batch.reset();
    } else if (forecast.is_shuffle) {
        Tally& shuffles = tally(instruction, Operation::shuffle);
        ++shuffles.count;
        ++shuffles.wavefronts;
        ++shuffles.ideal_wavefronts;
        ++state.path.waits[kNear];
    }
}

void Counters::access(WarpId id, const Access& access) {
    if (!access.lanes || !sites_[access.instruction.site].forecast.slots) return;
    if (access.space == Space::global) {
        count_global(id, access, operation_of(access, Operation::global_load));
    } else if (access.space == Space::shared) {
        count_shared(id, access, operation_of(access, Operation::shared_load));
    } else if (access.space == Space::local) {
        Tally& local = tally(access.instruction, Operation::local);
        ++local.count;
        local.wavefronts += (access.size + 3) / 4;
        local.ideal_wavefronts += (access.size + 3) / 4;
    } else if (access.space == Space::constant) {
        // The constant cache serves one address at a time, and the first for nothing.
        Tally& constant = tally(access.instruction, Operation::constant);
        ++constant.count;
        constant.wavefronts += std::popcount(distinct_lanes(access.addresses, access.lanes)) - 1;
    }
}

void Counters::count_global(WarpId id, const Access& access, Operation operation) {
    const Footprint footprint(access.addresses, access.lanes, access.size);
    const bool is_load = operation == Operation::global_load;
    unsigned sectors = 0, partial = 0, bytes = 0, l2_lines = 0, l2 = 0, dram = 0;
    for (const Footprint::Line& line : footprint) {
        for (const uint32_t touched : line.bytes) {
            bytes += std::popcount(touched);
            partial += touched != 0 && touched != UINT32_MAX;
        }
        unsigned wanted = line.sectors();
        sectors += std::popcount(wanted);
        if (is_load) wanted = l1_.fetch(blocks_before_ + id.block, line.number, wanted);
        if (!wanted) continue;
        ++l2_lines;
        l2 += std::popcount(wanted);
        dram +=
            std::popcount(is_load ? l2_.read(line.number, wanted) : l2_.write(line.number, wanted));
    }
    const unsigned ideal = (bytes + kSectorBytes - 1) / kSectorBytes;
    Tally& total = tally(access.instruction, operation);
    ++total.count;
    total.lanes += std::popcount(access.lanes);
    total.wavefronts += footprint.count;
    total.ideal_wavefronts += (bytes + kLineBytes - 1) / kLineBytes;
    total.sectors += sectors;
    total.ideal_sectors += ideal;
    total.partial_sectors += partial;
    total.l2_lines += l2_lines;
    total.l2_sectors += l2;
    total.dram_sectors += dram;
    keep_if_worst(total.worst, access, sectors, ideal);

    const Forecast& forecast = sites_[access.instruction.site].forecast;
    WarpState& state = warp(id);
    if (is_load) {
        // The compiler cannot move a load above a store that might be to the same place.
        if (!forecast.is_read_only && std::exchange(state.has_stored, false)) state.batch.reset();
        wait_for(state.path, state.batch, dram ? kDram : l2 ? kL2 : kNear);
        return;
    }
    state.has_stored = true;
    if (operation != Operation::global_atomic) return;
    // The longest queue at any one address is what takes time. Each line gets what it added.
    const uint64_t before = longest_queue_;
    const LaneMask lanes =
        forecast.is_combined ? distinct_lanes(access.addresses, access.lanes) : access.lanes;
    for (unsigned lane : LanesOf{lanes})
        longest_queue_ = std::max(longest_queue_, ++atomics_[access.addresses[lane]]);
    total.queued += longest_queue_ - before;
}

void Counters::count_shared(WarpId id, const Access& access, Operation operation) {
    const Instruction& instruction = access.instruction;
    if (is_merged(instruction)) return;
    Site& site = sites_[instruction.site];
    unsigned size = access.size;
    if (site.forecast.merged_bytes > size && !site.misaligned) {
        const uint32_t displacement = instruction.source(0).displacement;
        const uint32_t low_bits = site.forecast.merged_bytes - 1;
        site.misaligned =
            access.lanes & lanes_where([&](size_t lane) {
                return ((uint32_t(access.addresses[lane]) - displacement) & low_bits) != 0;
            });
        if (!site.misaligned) size = site.forecast.merged_bytes;
    }
    const Wavefronts turns = conflicts(access, size);
    Tally& total = tally(instruction, operation);
    ++total.count;
    total.lanes += std::popcount(access.lanes);
    total.wavefronts += turns.needed;
    total.ideal_wavefronts += turns.ideal;
    keep_if_worst(total.worst, access, turns.needed, turns.ideal);
    // Shared memory has no floating-point adder, so these retry a compare-and-swap.
    if (operation == Operation::shared_atomic && site.forecast.is_float)
        total.queued += most_sharing(access.addresses, access.lanes);
    if (operation != Operation::shared_store) {
        WarpState& state = warp(id);
        wait_for(state.path, state.batch, kNear);
    }
}

Wavefronts Counters::conflicts(const Access& access, unsigned size) {
    const uint32_t origin = access.addresses[first_lane(access.lanes)] & ~uint64_t{3};
    PerLane<uint32_t> offsets;
    all_lanes([&](size_t lane) { offsets[lane] = uint32_t(access.addresses[lane]) - origin; });
    Pattern& last = patterns_[access.instruction.site % patterns_.size()];
    const LaneMask moved =
        lanes_where([&](size_t lane) { return offsets[lane] != last.offsets[lane]; });
    if (last.lanes != access.lanes || last.size != size || (moved & access.lanes))
        last = {offsets, access.lanes, size, wavefronts(access.addresses, access.lanes, size)};
    return last.wavefronts;
}

}  // namespace sim::cost
