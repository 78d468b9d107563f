#include "cost/counters.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "cost/trial.h"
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

Counters::Counters(Device& device) : device_(device) { host_work::start(); }

void Counters::learn(const Program& program) {
    if (std::ranges::count(programs_, &program)) return;
    programs_.push_back(&program);
    for (const Function& function : program.functions) {
        const std::vector<Forecast> forecasts = forecast(program, function);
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
            LaunchTally{kernel.name, grid, block, kernel.registers, shared, launches_.size()});
    launch_ = found;
    launch_->gpu = launch.gpu;
    if (!kernel.entry->code.empty()) launch_->defined_at = *kernel.entry->code[0].location;
    ++launch_->launches;
}

void Counters::end_launch() {
    while (!running_.empty()) end_block(running_.begin()->first);
    blocks_before_ += launch_->grid.volume();
    launch_->longest += std::exchange(longest_block_, {});
    if (std::exchange(blocks_begun_, 0) > 1) common_.clear();
    l2_.clear();
    constants_.clear();
    atomics_.clear();
    queues_cubed_ = 0;
}

void Counters::begin_block(Block& block) {
    ++launch_->blocks;
    ++blocks_begun_;
    running_[block.index].resize((launch_->block.volume() + kWarpSize - 1) / kWarpSize);
}

void Counters::end_block(uint64_t block) {
    const auto cycles = [](const WarpState& warp) { return warp.path.rough_cycles(); };
    const std::vector<WarpState>& warps = running_[block];
    const Path& slowest = std::ranges::max_element(warps, {}, cycles)->path;
    launch_->path += slowest;
    if (slowest.rough_cycles() > longest_block_.rough_cycles()) longest_block_ = slowest;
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

void Counters::rehearse(const Launch& launch) {
    begin_launch(launch);
    end_launch();
    if (!tried_.insert(launch.kernel).second) return;
    Trial trial;
    device_.try_out(launch, trial);
    if (const auto loop = trial.long_loop()) loops_.insert(*loop);
    // With under four laps only the loop for the remainder runs, which waits for each load alone.
    for (const uint32_t site : trial.issued)
        if (const auto loop = sites_[site].forecast.opens_unrolled) loops_.insert(*loop);
}

void Counters::transfer(Transfer kind, uint64_t bytes) {
    ++transfers_[size_t(kind)].count;
    transfers_[size_t(kind)].bytes += bytes;
}

void Counters::allocated(uint64_t address, Transfer kind, uint64_t bytes) {
    allocations_[address] = {kind, bytes};
}

void Counters::freed(uint64_t address) {
    fixed_addresses_.erase(address);
    if (const auto made = allocations_.extract(address))
        transfer(made.mapped().first, made.mapped().second);
    else if (std::ranges::count(std::array{MemoryKind::pinned, MemoryKind::managed},
                                device_.find(address)->kind))
        replaces_allocation_ = true;
}

void Counters::command(Command command) {
    ++command_count_;
    if (!keeps_commands()) return;
    if (launch_) command.kernel = launch_->index;
    commands_.push_back(std::move(command));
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
        if (closes_loop(instruction)) loops_.insert(instruction.site);
        site.launch = launch_;
        site.accessed = nullptr;
        site.issued = &tally(instruction, Operation::issue);
    }
    Tally& issued = *site.issued;
    ++issued.count;
    issued.lanes += std::popcount(active);
    issued.divergent += enabled != active && enabled && instruction.step == Step::branch;
    issued.slots += forecast.slots;
    if (forecast.lane_flops) {
        const uint64_t flops = forecast.lane_flops * std::popcount(enabled);
        issued.arithmetic_slots += forecast.slots;
        issued.flops += flops;
        if (forecast.is_tensor) issued.tensor_flops += flops;
    } else if (forecast.is_division) {
        issued.division_slots += forecast.slots;
    }

    WarpState& state = warp(id);
    state.path.slots += forecast.slots;
    state.path.dependent += forecast.lengthens * forecast.slots;
    if (forecast.ends_batch) {
        if (forecast.is_barrier) {
            ++issued.barriers;
            ++state.path.barriers;
            state.at_last_barrier = state.path.rough_cycles();
        }
        if (!forecast.is_unrolled || ++state.laps % kUnrolling == 0) state.batch.reset();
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
        const uint64_t address = access.addresses[first_lane(access.lanes)];
        const Allocation* on_host =
            device_.is_device_address(address) ? nullptr : device_.find(address);
        if (!on_host) return count_global(id, access, MemoryKind::device);
        count_global(id, at_fixed_address(access, *on_host), on_host->kind);
    } else if (access.space == Space::shared) {
        count_shared(id, access, operation_of(access, Operation::shared_load));
    } else if (access.space == Space::local) {
        count_local(access);
    } else if (access.space == Space::constant) {
        // The constant cache serves one address at a time, and the first for nothing.
        Tally& constant = tally(access.instruction, Operation::constant);
        ++constant.count;
        const LaneMask distinct = distinct_lanes(access.addresses, access.lanes);
        constant.wavefronts += std::popcount(distinct) - 1;
        for (const unsigned lane : LanesOf{distinct})
            constant.sectors += constants_.insert(access.addresses[lane] / kSectorBytes).second;
    }
}

// Local memory is interleaved: one word of all 32 lanes makes a cache line. So lanes that use
// different indices touch different lines.
void Counters::count_local(const Access& access) {
    const unsigned words = (access.size + 3) / 4;
    const unsigned indices = std::popcount(distinct_lanes(access.addresses, access.lanes));
    Tally& total = tally(access.instruction,
                         writes(access.kind) ? Operation::local_store : Operation::local_load);
    ++total.count;
    total.wavefronts += indices * words;
    total.ideal_wavefronts += words;
}

// The host's addresses differ from run to run, and the counts must not.
Access Counters::at_fixed_address(Access access, const Allocation& on_host) {
    const auto [entry, is_new] = fixed_addresses_.try_emplace(on_host.address, next_fixed_address_);
    if (is_new) next_fixed_address_ += uint64_t{1} << 33;
    for (uint64_t& address : access.addresses) address += entry->second - on_host.address;
    return access;
}

inline void Counters::wait_for_load(WarpState& state, const Forecast& forecast, Distance distance) {
    if (forecast.follows_load)
        ++state.path.waits[distance];
    else
        wait_for(state.path, state.batch, distance);
}

void Counters::count_global(WarpId id, const Access& access, MemoryKind memory) {
    const Operation operation = operation_of(access, Operation::global_load);
    const Footprint footprint(access.addresses, access.lanes, access.size);
    const bool is_load = operation == Operation::global_load;
    unsigned sectors = 0, partial = 0, bytes = 0, l2_lines = 0, l2 = 0, dram = 0, fresh = 0;
    Tally& total = tally(access.instruction, operation);
    WarpState& state = warp(id);
    for (const Footprint::Line& line : footprint) {
        for (const uint32_t touched : line.bytes) {
            bytes += std::popcount(touched);
            partial += touched != 0 && touched != UINT32_MAX;
        }
        unsigned wanted = line.sectors();
        sectors += std::popcount(wanted);
        if (is_load && common_.has(line.number, blocks_begun_) && l2_.holds(line.number, wanted)) {
            common_.note(line.number, id.block);
            continue;
        }
        const auto [absent, age] =
            (is_load ? l1_ : written_)
                .fetch(blocks_before_ + id.block, id.warp, state.lines, line.number, wanted);
        if (age && absent != wanted) {
            const size_t power = std::bit_width(*age + footprint.count) - 1;
            total.rereads[std::min(power, total.rereads.size() - 1)] +=
                std::popcount(wanted & ~absent);
        }
        fresh += absent || age > BlockCache::kRecent;
        if (is_load && !(wanted = absent)) continue;
        ++l2_lines;
        l2 += std::popcount(wanted);
        const unsigned far =
            is_load ? l2_.read(line.number, wanted) : l2_.write(line.number, wanted);
        dram += std::popcount(far);
        if (is_load && !far) common_.note(line.number, id.block);
    }
    const unsigned ideal = (bytes + kSectorBytes - 1) / kSectorBytes;
    state.lines += fresh;
    ++total.count;
    total.lanes += std::popcount(access.lanes);
    total.lines += footprint.count;
    total.wavefronts += conflicts(access, access.size).needed;
    total.ideal_wavefronts += (bytes + kLineBytes - 1) / kLineBytes;
    total.sectors += sectors;
    total.ideal_sectors += ideal;
    total.partial_sectors += partial;
    total.l2_lines += l2_lines;
    total.l2_sectors += l2;
    (memory == MemoryKind::pinned ? total.bus_sectors : total.dram_sectors) += dram;
    if (memory == MemoryKind::managed) {
        for (const Footprint::Line& line : footprint)
            transfers_[size_t(Transfer::managed)].bytes +=
                kSectorBytes * std::popcount(managed_.read(line.number, line.sectors()));
    }
    keep_if_worst(total.worst, access, sectors, ideal);

    const Forecast& forecast = sites_[access.instruction.site].forecast;
    if (is_load) {
        // The compiler cannot move a load above a store that might be to the same place.
        if (!forecast.is_read_only && std::exchange(state.has_stored, false)) state.batch.reset();
        wait_for_load(state, forecast, dram ? kDram : l2 ? kL2 : kNear);
        return;
    }
    state.has_stored = true;
    if (operation == Operation::global_atomic) count_queue(total, access, footprint);
}

// Each cache line has a queue. They run side by side, but some share a slice of L2, so together
// they count as their 3-norm. A source line gets what it added to that.
void Counters::count_queue(Tally& total, const Access& access, const Footprint& footprint) {
    const auto length = [&] { return std::llround(std::cbrt(queues_cubed_)); };
    const int64_t before = length();
    const LaneMask lanes = sites_[access.instruction.site].forecast.is_combined
                               ? distinct_lanes(access.addresses, access.lanes)
                               : access.lanes;
    for (const Footprint::Line& line : footprint) {
        uint64_t& turns = atomics_[line.number];
        queues_cubed_ -= std::pow(double(turns), 3);
        turns += atomic_turns(access.addresses, lanes, line);
        queues_cubed_ += std::pow(double(turns), 3);
    }
    total.queued += length() - before;
    if (sites_[access.instruction.site].forecast.is_float) total.slow_queued += length() - before;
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
    if (operation == Operation::shared_atomic && site.forecast.is_float) {
        const unsigned tries = most_sharing(access.addresses, access.lanes);
        const uint64_t address = access.addresses[first_lane(access.lanes)];
        total.queued += tries;
        if (std::exchange(site.last_address, address) == address) total.slow_queued += tries;
        // That loop waits for a load and a swap each time, and no later load is moved above it.
        warp(id).path.waits[kNear] += 1 + 2 * tries;
        warp(id).batch.reset();
    } else if (operation != Operation::shared_store) {
        wait_for_load(warp(id), site.forecast, kNear);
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
