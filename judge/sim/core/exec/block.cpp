#include "exec/block.h"

#include "exec/grid.h"
#include "observer.h"
#include "program.h"

namespace sim {
namespace {

// Bounds the memory for the race records of a sampled block: a page takes about 1 KiB.
constexpr uint64_t kPagesPerSampledBlock = 2048;

}  // namespace

Block::Block(Grid& grid)
    : grid(grid), warp_count_((grid.launch.block.volume() + kWarpSize - 1) / kWarpSize) {
    const Kernel& kernel = *grid.launch.kernel;
    for (const uint32_t number : kernel.entry->shared_variables) {
        const SharedVariable& variable = kernel.program->shared_variables[number];
        const uint32_t window = shared_window(number, variable.dynamic);
        variable.dynamic ? add_shared(window, grid.launch.dynamic_shared_bytes, "")
                         : add_shared(window, variable.size, variable.name);
    }
    for (unsigned number = 0; number < warp_count_; ++number)
        warps.push_back(std::make_unique<Warp>(*this, number));
}

void Block::add_shared(uint32_t window, uint32_t size, const std::string& name) {
    if (window >= shared_.size()) shared_.resize(window + 1);
    if (shared_[window]) return;
    shared_[window] = std::make_unique<Region>(Space::shared, size);
    shared_[window]->address = kSharedBase + window_start(window);
    shared_[window]->name = name;
    shared_in_use_.push_back(shared_[window].get());
}

Region* Block::add_reserved(uint32_t window) {
    if (window != kReservedWindow) return nullptr;
    add_shared(window, kReservedSharedBytes, "");
    shared_[window]->wipe();
    return shared_[window].get();
}

void Block::start(uint64_t linear_index, uint64_t check_limit) {
    const Dim3 shape = grid.launch.grid;
    index = linear_index;
    position = {static_cast<uint32_t>(index % shape.x),
                static_cast<uint32_t>(index / shape.x % shape.y),
                static_cast<uint32_t>(index / shape.x / shape.y)};
    first_serial = grid.first_serial + index * warp_count_;
    // The clock continues from the previous block, so that block's shared accesses count as old.
    clock = {.now = clock.now + 1, .last_barrier = clock.now + 1};
    exited_before_barrier = false;
    live_warps_ = kAllLanes >> (kWarpSize - warp_count_);
    for (const unsigned number : LanesOf{std::exchange(barriers_in_use_, 0)})
        barriers_[number] = {};
    for (Region* region : shared_in_use_) region->wipe();
    checked = check_limit != 0;
    grid.partly_checked |= !checked;
    for (const auto& warp : warps) {
        warp->checked = checked;
        if (checked) {
            warp->checks = {check_limit / warp_count_,
                            grid.checked ? kUnlimited : kPagesPerSampledBlock / warp_count_,
                            {}};
        }
        warp->start();
    }
    if (grid.observer) grid.observer->begin_block(*this);
}

void Block::stop_checks(Warp& warp) {
    grid.partly_checked = true;
    warp.checked = false;
    if (grid.warps_stop_alone) return;
    checked = false;
    for (const auto& other : warps) other->checked = false;
}

}  // namespace sim
