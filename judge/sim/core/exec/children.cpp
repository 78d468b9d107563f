#include "exec/children.h"

#include <algorithm>
#include <utility>

#include "exec/grid.h"
#include "memory/transfers.h"
#include "observer.h"
#include "sampling/unknown.h"

namespace sim {
namespace {

// Races are looked for with this many earlier siblings, and with so many grids in all.
constexpr size_t kCheckedSiblings = 64, kMostConcurrent = 2048;

}  // namespace

void Children::run(Machine& machine, const Launch& launch) {
    uint64_t last_id = launch.ordering.id;
    if (auto tail = Children(machine).run_grid(launch, last_id))
        run_family(machine, std::move(*tail), last_id);
}

// A kernel may relaunch itself as its tail any number of times, so that is a loop here.
void Children::run_family(Machine& machine, ChildLaunch first, uint64_t& last_id) {
    machine.techniques.note_child_launch();
    for (std::optional<ChildLaunch> next = std::move(first); next;) {
        next->launch.parameters = next->parameters;
        auto tail = Children(machine).run_grid(next->launch, last_id);
        next = std::move(tail);
    }
}

Children::Children(Machine& machine)
    : machine_(machine),
      parent_(std::exchange(machine.children, this)),
      pending_(parent_ ? parent_->pending_ : 0) {}

Children::~Children() {
    for (const auto& [buffer, launch] : prepared) machine_.memory.release(buffer);
    machine_.children = parent_;
}

Children::StreamKey Children::key_of(uint64_t stream, uint64_t block, unsigned thread) {
    if (stream > kPerThread) return {stream, 0, 0};
    return stream == kPerThread ? StreamKey{stream, block, thread} : StreamKey{0, block, 0};
}

void Children::add(Work work, uint64_t stream, uint64_t block, unsigned thread, uint64_t event) {
    const size_t number = children_.size() + 1;
    const size_t previous = std::exchange(last_in_stream_[key_of(stream, block, thread)], number);
    uint64_t ancestors = 0;
    for (const size_t earlier : {stream == kFireAndForget ? 0 : previous, events_[event]}) {
        if (const size_t gap = number - earlier - 1; earlier && gap < kCheckedSiblings)
            ancestors |= (children_[earlier - 1].ancestors << 1 | 1) << gap;
    }
    pending_ += std::holds_alternative<ChildLaunch>(work);
    children_.push_back({std::move(work), stream == kTail, ancestors});
}

void Children::record(uint64_t event, uint64_t stream, uint64_t block, unsigned thread) {
    events_[event] = last_in_stream_[key_of(stream, block, thread)];
}

// Returns whether all of them ran. A Grid is too large to stay on the stack at every level.
[[gnu::noinline]] bool Children::run_blocks(const Launch& launch) {
    Progress& progress = machine_.progress;
    progress.kernel = launch.kernel, progress.block = 0, progress.blocks = launch.grid.volume();
    progress.launches = ++machine_.totals.launches;
    const uint64_t skipped_before = machine_.totals.skipped_blocks;
    Observer* observer = machine_.options.observer;
    if (observer) observer->begin_launch(launch);
    try {
        Grid(machine_, launch).run();
    } catch (...) {
        if (observer) observer->end_launch();
        throw;
    }
    if (observer) observer->end_launch();
    return machine_.totals.skipped_blocks == skipped_before;
}

std::optional<Children::ChildLaunch> Children::run_grid(const Launch& launch, uint64_t& last_id) {
    // Otherwise all that a child could write is unknown; see KernelFacts.
    if (!run_blocks(launch)) return {};

    size_t tails_left = std::ranges::count_if(children_, &Child::is_tail);
    // For each child, its own id and that of its last descendant.
    std::vector<std::pair<uint64_t, uint64_t>> ids(children_.size(), {1, 0});
    const std::span<const uint64_t> inherited = launch.ordering.concurrent;
    for (const bool tails : {false, true}) {
        for (size_t index = 0; index < children_.size(); ++index) {
            Child& child = children_[index];
            if (child.is_tail != tails) continue;
            std::vector<uint64_t> concurrent(inherited.begin(), inherited.end());
            for (size_t gap = tails ? 0 : std::min(index, kCheckedSiblings); gap--;) {
                if (child.ancestors >> gap & 1) continue;
                const auto [first, last] = ids[index - gap - 1];
                for (uint64_t id = first; id <= last && concurrent.size() < kMostConcurrent; ++id)
                    concurrent.push_back(id);
            }
            // If the ids run out, the rest share the last one. That only hides races between them.
            const bool has_id = last_id && (last_id + 2) % Ordering::kSpacing != 0;
            if (!has_id) concurrent.clear();
            ids[index].first = last_id += has_id;
            auto* kernel = std::get_if<ChildLaunch>(&child.work);
            if (tails && !--tails_left && kernel) {
                kernel->launch.ordering = {last_id, has_id ? inherited : inherited.first(0)};
                kernel->launch.origin = {};
                return std::move(*kernel);
            }
            run_child(child, {last_id, concurrent}, last_id);
            ids[index].second = last_id;
        }
    }
    return {};
}

void Children::run_child(Child& child, const Ordering& ordering, uint64_t& last_id) {
    if (auto* kernel = std::get_if<ChildLaunch>(&child.work)) {
        kernel->launch.ordering = ordering;
        LaunchOrigin& origin = kernel->launch.origin;
        if (child.is_tail || origin.operation == ordering.id) origin = {};
        run_family(machine_, std::move(*kernel), last_id);
        --pending_;
    } else if (auto* copy = std::get_if<ChildCopy>(&child.work)) {
        notice_unknown_copy(machine_, copy->to, copy->from, copy->size);
        copy_bytes(machine_, copy->to, copy->from, copy->size, ordering, "cudaMemcpyAsync");
    }
}

}  // namespace sim
