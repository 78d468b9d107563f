// Blocks run one at a time. If a block waits, it is suspended and the next one starts, up to the
// number of blocks that a real GPU could hold.
#include "exec/grid.h"

#include <algorithm>
#include <optional>

#include "checks/describe.h"
#include "exec/parallel.h"
#include "memory/footprint.h"
#include "observer.h"
#include "program.h"
#include "sampling/unknown.h"

namespace sim {
namespace {

constexpr uint64_t kWorkspaceBytes = 16;
constexpr uint64_t kWorkBetweenChecks = 1 << 18;

// How many warp instructions run on one host thread, to estimate the work of a block.
constexpr uint64_t kTrialWork = 10'000;

// The limits of an H100, which holds more blocks at once than the GPUs that learners have.
constexpr size_t kMultiprocessors = 132, kBlocksPerMultiprocessor = 32,
                 kWarpsPerMultiprocessor = 64;

size_t most_resident(const Launch& launch) {
    if (launch.cooperative) return launch.grid.volume();
    if (!launch.kernel->entry->communicates) return 1;
    const size_t warps = (launch.block.volume() + kWarpSize - 1) / kWarpSize;
    return kMultiprocessors * std::min(kBlocksPerMultiprocessor, kWarpsPerMultiprocessor / warps);
}

// Reverses the last few blocks only, since a block may wait for the one before it.
uint64_t from_the_end(uint64_t turn, uint64_t blocks) {
    const uint64_t first_reversed = blocks - std::min<uint64_t>(blocks, 4);
    return turn < first_reversed ? turn : blocks - 1 - (turn - first_reversed);
}

uint64_t budget_left(const Machine& machine) {
    const uint64_t budget = machine.options.budget;
    return budget - std::min(budget, machine.totals.warp_instructions);
}

}  // namespace

Grid::Grid(Machine& machine, const Launch& launch)
    : machine(machine),
      launch(launch),
      checked(machine.options.checks == Checks::all),
      observer(machine.options.observer),
      contrary(launch.kernel->entry->sees_order && !(observer && observer->needs_usual_order())),
      parameters(Space::parameter, launch.parameters.size()),
      thread_indices((launch.block.volume() + kWarpSize - 1) / kWarpSize),
      most_resident_(most_resident(launch)) {
    parameters.address = kParameterBase;
    parameters.states.set_all(kFromHost);
    std::ranges::copy(launch.parameters, parameters.data);
    uint32_t thread = 0;
    for (uint32_t z = 0; z < launch.block.z; ++z) {
        for (uint32_t y = 0; y < launch.block.y; ++y) {
            for (uint32_t x = 0; x < launch.block.x; ++x, ++thread) {
                auto& axes = thread_indices[thread / kWarpSize];
                axes[0][thread % kWarpSize] = x;
                axes[1][thread % kWarpSize] = y;
                axes[2][thread % kWarpSize] = z;
            }
        }
    }
    update_budget();
    if (Region* region = launch.cooperative ? machine.memory.allocate(
                                                  kWorkspaceBytes, MemoryKind::variable, launch.gpu)
                                            : nullptr) {
        std::fill_n(region->data, region->size, std::byte{0});
        region->states.set_all(kComputed);
        workspace = region->address;
    }
}

Grid::~Grid() {
    if (workspace) machine.memory.release(workspace);
    if (footprint) return;
    machine.totals.warp_instructions += counts.warp_instructions;
    machine.totals.thread_instructions += counts.thread_instructions;
    machine.totals.host_read_bytes += counts.host_read_bytes;
}

void Grid::begin_race_checks() {
    make_room_for(machine, launch);
    finds_races = machine.races.has_room_for(launch);
    first_serial = machine.races.add(launch);
    earliest_concurrent = machine.races.earliest_of(launch.ordering.concurrent, first_serial);
    if (const uint64_t& parent = launch.origin.operation)
        earliest_concurrent = machine.races.earliest_of({&parent, 1}, earliest_concurrent);
}

void Grid::update_budget() {
    budget = std::min(budget_left(machine), machine.sampling.work_limit);
    next_check = std::min(budget, counts.warp_instructions + kWorkBetweenChecks);
}

void Grid::run() {
    if (Sampler::is_needed(machine)) return Sampler(*this).run();
    if (checked) begin_race_checks();
    run_all();
}

void Grid::run_all() {
    may_share_ = !checked && !observer && !launch.cooperative;
    work_before_trial_ = counts.warp_instructions;
    run_blocks(0, launch.grid.volume());
}

void Grid::require_order() {
    if (footprint) throw OutOfOrder{};
    may_share_ = false;
}

bool Grid::share_remaining_blocks() {
    const uint64_t trial_work = counts.warp_instructions - work_before_trial_;
    if (!may_share_ || trial_work < kTrialWork) return false;
    may_share_ = false;
    const double work_per_block = 1.0 * trial_work / next_block_;
    if (!run_in_parallel(*this, next_block_, end_block_, work_per_block)) return false;
    next_block_ = end_block_;
    return true;
}

void Grid::run_blocks(uint64_t first, uint64_t end) {
    next_block_ = first;
    end_block_ = end;
    // A round that changes no memory and leaves every thread as it was will repeat for ever.
    std::optional<uint64_t> last_fingerprint;
    for (admit_blocks(); !resident_.empty(); admit_blocks()) {
        const uint64_t changes_before = changes;
        looks_for_deadlock = true;
        resume_blocks();
        looks_for_deadlock = false;
        if (changes != changes_before) {
            last_fingerprint.reset();
            continue;
        }
        uint64_t fingerprint = 0;
        for (const auto& block : resident_) {
            for (const auto& warp : block->warps)
                fingerprint = fingerprint * 31 + warp->fingerprint();
        }
        if (std::exchange(last_fingerprint, fingerprint) == fingerprint) fail_deadlock();
    }
}

void Grid::run_block(uint64_t index, uint64_t check_limit) {
    start_block(index, check_limit);
    run_blocks(0, 0);
}

void Grid::start_block(uint64_t index, uint64_t check_limit) {
    if (!spare_) spare_ = std::make_unique<Block>(*this);
    spare_->start(index, check_limit);
    if (spare_->run()) return;
    if (most_resident_ > 1) require_order();  // Later blocks start before this one ends.
    resident_.push_back(std::move(spare_));
}

void Grid::admit_blocks() {
    while (next_block_ < end_block_ && resident_.size() < most_resident_) {
        if (share_remaining_blocks()) return;
        const uint64_t index = contrary && most_resident_ > 1
                                   ? from_the_end(next_block_, launch.grid.volume())
                                   : next_block_;
        ++next_block_;
        if (machine.sampling.ran_early(index)) continue;
        start_block(index, sampler ? sampler->admit(index) : checked ? kUnlimited : 0);
    }
}

void Grid::resume_blocks() {
    for (auto& block : resident_) {
        if (block->run()) spare_ = std::move(block);
    }
    std::erase(resident_, nullptr);
}

bool Grid::release(uint64_t address) {
    region_cache_.fill(nullptr);
    views = {};
    return machine.memory.release(address);
}

void Grid::check_budget(const Warp& warp, const Instruction& instruction) {
    const bool interrupted = machine.progress.interrupted;
    if (!interrupted && counts.warp_instructions <= budget) {
        machine.progress.block = next_block_;
        return update_budget();
    }
    if (!interrupted && counts.warp_instructions <= budget_left(machine)) throw Dropped{};
    warp.fail(instruction, Outcome::timeout,
              {.kind = FindingKind::budget,
               .variant = interrupted ? "interrupted" : "instructions",
               .parameters = {{"budget", machine.options.budget},
                              {"thread", thread_name(warp, first_lane(warp.lanes ? warp.lanes
                                                                                 : warp.alive))}},
               .is_doubtful = interrupted});
}

void Grid::fail_deadlock() const {
    const auto& warps = resident_.front()->warps;
    const auto running =
        std::ranges::find_if(warps, [](const auto& warp) { return warp->can_run(); });
    const Warp& warp = **running;
    const Path& path = *std::ranges::min_element(
        warp.paths(), {}, [](const Path& each) { return each.state != Path::State::yielded; });
    const char* variant = "loop";
    if (launch.kernel->entry->communicates)
        variant = next_block_ < end_block_ ? "later_blocks" : "wait";
    warp.fail(
        *path.next, Outcome::timeout,
        {FindingKind::deadlock, variant, {{"thread", thread_name(warp, first_lane(path.lanes))}}});
}

}  // namespace sim
