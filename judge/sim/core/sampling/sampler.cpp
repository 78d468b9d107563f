// Most kernels' blocks are independent, so the sample runs first. Its cost predicts that of the
// other blocks, which then run without checks or are skipped. Blocks that can hear from each other
// must run in their own order, and nothing that they write is known unless all of them run.
#include "sampling/sampler.h"

#include "exec/grid.h"
#include "sampling/sample.h"
#include "sampling/unknown.h"

namespace sim {
namespace {

// All work is in warp instructions. Each launch of a kernel may use half of what the kernel has
// left, and never less than kLeastWork. So hundreds of launches cost little more than a few.
constexpr uint64_t kCheckWorkPerKernel = 4'000'000, kSampleWorkPerKernel = 16'000'000;
constexpr uint64_t kLeastWork = 20'000;
// The parts of a launch's checked work for block 0, which has the most laps of a stride loop, and
// for each other block of the sample.
constexpr uint64_t kFirstBlockDivisor = 4, kOtherBlockDivisor = 32;
// Skipping less work than this saves too little.
constexpr uint64_t kSmallLaunch = 100'000;
constexpr uint64_t kLeastSampledBlocks = 3, kBlocksToPredictFrom = 8;
// About how much slower an instruction is with checks.
constexpr double kCostOfChecks = 4;

uint64_t left_of(uint64_t total, uint64_t used) { return total - std::min(total, used); }

uint64_t share_of(uint64_t total, uint64_t used) {
    return std::max(kLeastWork, left_of(total, used) / 2);
}

const KernelFacts& facts_of(Sampling& sampling, const Kernel* kernel) {
    return sampling.facts.try_emplace(kernel, *kernel).first->second;
}

}  // namespace

bool Sampler::is_needed(const Machine& machine) {
    const CallOptions& options = machine.options;
    return options.checks == Checks::sampled || options.sample_after ||
           machine.sampling.has_skipped;
}

Sampler::Sampler(Grid& grid)
    : grid_(grid),
      machine_(grid.machine),
      facts_(facts_of(machine_.sampling, grid.launch.kernel)),
      spent_(machine_.sampling.spent[grid.launch.kernel]),
      blocks_(grid.launch.grid.volume()),
      may_skip_(machine_.options.sample_after.has_value()),
      check_work_(share_of(kCheckWorkPerKernel, spent_.checking)),
      sample_work_(share_of(kSampleWorkPerKernel, spent_.sampling)),
      sample_(choose_sample(grid.launch.grid, machine_.options.seed)) {}

Sampler::~Sampler() {
    machine_.sampling.early_blocks.clear();
    machine_.sampling.work_limit = UINT64_MAX;
    grid_.sampler = nullptr;
    grid_.write_log = nullptr;
}

void Sampler::run() {
    const bool independent = !facts_.hears_other_blocks && !grid_.launch.cooperative;
    grid_.tracks_unknown =
        machine_.sampling.has_skipped &&
        std::ranges::any_of(facts_.reachable(grid_.launch, machine_.memory),
                            [](const Region* region) { return region->states.may_hold_unknown(); });
    grid_.warps_stop_alone = independent && !facts_.uses_shared_memory;
    grid_.may_pass_on_fences = facts_.hears_other_blocks && facts_.has_fences;
    checks_every_block_ = grid_.checked || grid_.tracks_unknown;
    if (!grid_.tracks_unknown) grid_.begin_race_checks();

    if (machine_.totals.host_saw_unknown) {
        make_writable_unknown();
    } else if (independent && !grid_.observer) {
        run_sample_first();
    } else {
        run_in_order();
    }
    machine_.totals.skipped_blocks += blocks_ - finished_;
    if (finished_ < blocks_ || allowance_left() == 0)
        spent_.sampling += std::min(grid_.counts.warp_instructions, 2 * sample_work_);
}

void Sampler::run_sample_first() {
    grid_.write_log = &log_;
    // The first block to run shows what a block costs. If that is much, the block loses its checks
    // before its end, and its results may become unknown. So it is one from the middle.
    if (may_skip_ && std::ranges::count(sample_, blocks_ / 2) == 0)
        sample_.insert(sample_.begin(), blocks_ / 2);
    if (!run_sample(false)) run_rest();
    if (finished_ < blocks_) {
        make_writable_unknown();
        log_.restore_known();
    } else if (grid_.partly_checked || !checks_every_block_) {
        log_.restore_undefined();
    }
}

void Sampler::run_in_order() {
    grid_.sampler = this;
    const uint64_t work = std::max(sample_work_, allowance_left());
    const bool whole = within(work, [&] { grid_.run_blocks(0, blocks_); });
    grid_.sampler = nullptr;
    if (whole) {
        finished_ = blocks_;
        return;
    }
    // The sample still shows whether addresses stay in bounds, until a block waits for another.
    make_writable_unknown();
    grid_.tracks_unknown = grid_.writes_unknown = true;
    if (!grid_.observer) run_sample(true);
    finished_ = std::min(finished_, blocks_ - 1);
}

uint64_t Sampler::admit(uint64_t block) {
    if (started_ >= kBlocksToPredictFrom && predicts_overrun(started_)) throw Dropped{};
    ++started_;
    if (!checks_every_block_ && std::ranges::count(sample_, block) == 0) return 0;
    const uint64_t limit = check_limit(block);
    if (limit != kUnlimited)
        spent_.checking += std::min(limit, grid_.counts.warp_instructions / started_);
    return limit;
}

bool Sampler::run_sample(bool skipping) {
    const uint64_t work_at_start = grid_.counts.warp_instructions;
    std::vector<uint64_t>& early = machine_.sampling.early_blocks;
    bool must_skip = skipping;
    for (const uint64_t block : sample_) {
        const uint64_t before = grid_.counts.warp_instructions;
        if (skipping && early.size() >= kLeastSampledBlocks &&
            before - work_at_start >= sample_work_)
            break;
        const uint64_t limit = skipping ? kUnlimited : check_limit(block);
        const uint64_t work = skipping ? 0 : allowance_left() / std::min<uint64_t>(blocks_, 4);
        machine_.sampling.work_limit = before + std::max(work, sample_work_);
        must_skip |= !run_alone(block, limit);
        early.insert(std::ranges::upper_bound(early, block), block);
        if (!skipping) spent_.checking += std::min(limit, grid_.counts.warp_instructions - before);
        skipping = must_skip || predicts_overrun(early.size());
    }
    return skipping;
}

void Sampler::run_rest() {
    // The prediction can be wrong, because blocks can differ.
    const uint64_t work = std::max(2 * allowance_left(), sample_work_);
    if (!checks_every_block_) {
        if (finished_ == blocks_ || within(work, [&] { grid_.run_all(); })) finished_ = blocks_;
        return;
    }
    machine_.sampling.work_limit = grid_.counts.warp_instructions + work;
    for (uint64_t block = 0; block < blocks_; ++block) {
        if (!machine_.sampling.ran_early(block) && !run_alone(block, kUnlimited)) return;
    }
}

bool Sampler::run_alone(uint64_t block, uint64_t check_limit) {
    const uint64_t work = left_of(machine_.sampling.work_limit, grid_.counts.warp_instructions);
    const bool was_partly_checked = std::exchange(grid_.partly_checked, false);
    const uint64_t before = grid_.counts.warp_instructions;
    const bool finished = within(work, [&] { grid_.run_block(block, check_limit); });
    if (!finished && grid_.counts.warp_instructions - before >= std::max(work, kSmallLaunch))
        machine_.totals.unfinished_block = std::max(machine_.totals.unfinished_block, work);
    log_.end_block(finished && !grid_.partly_checked);
    grid_.partly_checked |= was_partly_checked;
    finished_ += finished;
    return finished;
}

// Returns false if a block was dropped. `work` is a limit only if the call may skip blocks.
template <class Action>
bool Sampler::within(uint64_t work, Action action) {
    machine_.sampling.work_limit = may_skip_ ? grid_.counts.warp_instructions + work : UINT64_MAX;
    grid_.update_budget();
    try {
        action();
        return true;
    } catch (const Dropped&) {
        grid_.drop_blocks();
        return false;
    }
}

uint64_t Sampler::check_limit(uint64_t block) const {
    if (checks_every_block_) return kUnlimited;
    if (machine_.options.checks == Checks::bounds && !may_skip_) return 0;
    return check_work_ / (block == 0 ? kFirstBlockDivisor : kOtherBlockDivisor);
}

uint64_t Sampler::allowance_left() const {
    constexpr uint64_t kEndless = uint64_t{1} << 60;
    return left_of(std::min(kEndless, machine_.options.sample_after.value_or(kEndless)),
                   machine_.totals.warp_instructions + grid_.counts.warp_instructions);
}

bool Sampler::predicts_overrun(uint64_t blocks_run) const {
    const double rest = 1.0 * grid_.counts.warp_instructions / blocks_run * (blocks_ - blocks_run);
    return may_skip_ && rest > std::min(kSmallLaunch, sample_work_) &&
           rest * (grid_.tracks_unknown ? kCostOfChecks : 1) > allowance_left();
}

void Sampler::make_writable_unknown() {
    for (Region* region : facts_.writable(grid_.launch, machine_.memory))
        make_unknown(machine_, *region);
}

}  // namespace sim
