#include "checks/happens_before.h"

#include <algorithm>
#include <unordered_map>

#include "exec/grid.h"

namespace sim {
namespace {

constexpr size_t kMostNodes = 1 << 21;
// Without this limit, the time would be quadratic when each block waits for the one before it.
constexpr size_t kLongestSearch = 1 << 14;

constexpr size_t kBlock = static_cast<size_t>(Scope::block),
                 kDevice = static_cast<size_t>(Scope::device);

ReleaseGraph::Node release_node(const Warp& warp, Knowledge earlier) {
    ReleaseGraph::Node node{{warp.clock.knows, earlier}, warp.block.first_serial, warp.serial, {}};
    for (const size_t scope : {kBlock, kDevice}) {
        const Published& own = warp.clock.published[scope];
        node.published[scope] = {std::max(own.by_block, warp.block.clock.published[scope]),
                                 own.by_warp};
    }
    return node;
}

}  // namespace

struct ReleaseGraph::Addresses : std::unordered_map<uint64_t, Knowledge> {};

// The part of the graph that one warp has explored, newest releases first.
class Search {
  public:
    bool finds(const ReleaseGraph& graph, const Warp& warp, uint32_t block, uint32_t earlier,
               uint32_t time) {
        reach(warp.clock.knows);
        while (time >= published_[key(block, true)] && time >= published_[key(earlier, false)]) {
            if (frontier_.empty()) return false;
            if (++steps_ > kLongestSearch) return true;
            std::ranges::pop_heap(frontier_);
            const ReleaseGraph::Node& node = graph.at(frontier_.back());
            frontier_.pop_back();
            const Published& times =
                node.published[node.block == warp.block.first_serial ? kBlock : kDevice];
            raise(key(node.block, true), times.by_block);
            raise(key(node.warp, false), times.by_warp);
            for (const Knowledge parent : node.parents) reach(parent);
        }
        return true;
    }

  private:
    static uint64_t key(uint32_t serial, bool whole_block) {
        return uint64_t{serial} << 2 | whole_block;
    }
    static uint64_t visit_key(Knowledge node) { return uint64_t{node} << 2 | 2; }

    void raise(uint64_t who, uint32_t time) {
        if (time) published_[who] = std::max(published_[who], time);
    }

    void reach(Knowledge node) {
        if (!node || !published_.try_emplace(visit_key(node)).second) return;
        frontier_.push_back(node);
        std::ranges::push_heap(frontier_);
    }

    std::unordered_map<uint64_t, uint32_t> published_;  // Also marks the nodes reached.
    std::vector<Knowledge> frontier_;
    size_t steps_ = 0;
};

WarpClock::WarpClock() = default;
WarpClock::~WarpClock() = default;

// The block's clock never runs backward, so the times of old syncs can stay.
void WarpClock::restart() {
    published[kBlock] = published[kDevice] = {};
    knows = last_acquired = 0;
    search.reset();
}

ReleaseGraph::ReleaseGraph() = default;
ReleaseGraph::~ReleaseGraph() = default;

Knowledge ReleaseGraph::join(Knowledge a, Knowledge b) {
    if (a < b) std::swap(a, b);
    if (!b || a == b || at(a).parents[0] == b || at(a).parents[1] == b) return a;
    return add({{a, b}, 0, 0, {}});
}

Knowledge ReleaseGraph::add(const Node& node) {
    if (!overflowed()) nodes_.push_back(node);
    return static_cast<Knowledge>(nodes_.size());
}

bool ReleaseGraph::overflowed() const { return nodes_.size() == kMostNodes; }

void sync_lanes(Warp& warp, LaneMask lanes) {
    WarpClock& clock = warp.clock;
    const uint32_t now = ++warp.block.clock.now;
    if (lanes == warp.alive) {
        clock.last_sync = now;
        return;
    }
    if (!clock.pair_syncs) clock.pair_syncs.reset(new PerLane<uint32_t>[kWarpSize]());
    PerLane<uint32_t> shared;
    all_lanes([&](size_t lane) { shared[lane] = has_lane(lanes, lane) ? now : 0; });
    for (const unsigned member : LanesOf{lanes}) {
        const PerLane<uint32_t>& own = clock.pair_syncs[member];
        all_lanes([&](size_t lane) { shared[lane] = std::max(shared[lane], own[lane]); });
    }
    for (const unsigned member : LanesOf{lanes}) clock.pair_syncs[member] = shared;
}

void sync_block(Block& block) {
    BlockClock& clock = block.clock;
    clock.last_barrier = ++clock.now;
    // All threads fence, the block synchronises, and then one thread raises the flag for them.
    for (const size_t scope : {kBlock, kDevice}) {
        if (std::exchange(clock.fenced[scope], false)) clock.published[scope] = clock.now;
    }
    ReleaseGraph& graph = block.grid.releases;
    if (graph.empty()) return;
    Knowledge all = 0;
    for (const auto& warp : block.warps) all = graph.join(all, warp->clock.knows);
    for (const auto& warp : block.warps) warp->clock.knows = all;
}

void fence(Warp& warp, Scope scope) {
    BlockClock& clock = warp.block.clock;
    ++clock.now;
    for (size_t each = kBlock; each <= static_cast<size_t>(scope); ++each) {
        warp.clock.published[each] = {clock.last_barrier, clock.now};
        clock.fenced[each] = true;
    }
}

bool has_fenced(const Warp& warp) {
    return warp.clock.published[kBlock].by_warp || warp.block.clock.published[kBlock];
}

namespace {

// Shared addresses are the same in every block, so the key includes the block.
uint64_t location_key(const Warp& warp, uint64_t address) {
    if (space_of(address) != Space::shared) return address;
    return ~(uint64_t{warp.block.first_serial} << 32 | static_cast<uint32_t>(address));
}

}  // namespace

void release(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes) {
    ReleaseGraph& graph = warp.grid.releases;
    if (!has_fenced(warp) || graph.overflowed()) return;
    if (!graph.released_at) graph.released_at = std::make_unique<ReleaseGraph::Addresses>();
    uint64_t previous = 0;
    for (const unsigned lane : LanesOf{lanes}) {
        if (std::exchange(previous, addresses[lane]) == addresses[lane]) continue;
        Knowledge& latest = (*graph.released_at)[location_key(warp, addresses[lane])];
        latest = graph.add(release_node(warp, latest));
    }
}

void acquire(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes) {
    const auto& released_at = warp.grid.releases.released_at;
    if (!released_at) return;
    for (const unsigned lane : LanesOf{lanes}) {
        const auto found = released_at->find(location_key(warp, addresses[lane]));
        if (found != released_at->end()) learn(warp, found->second);
    }
}

Knowledge arrive(Warp& warp, Knowledge so_far) {
    ReleaseGraph::Node node = release_node(warp, so_far);
    node.published[kBlock].by_warp = ++warp.block.clock.now;
    // We do not track what a later fence publishes through this barrier, so we assume that
    // everything is published.
    node.published[kDevice].by_warp = node.published[kBlock].by_warp;
    return warp.grid.releases.add(node);
}

void learn(Warp& warp, Knowledge knowledge) {
    WarpClock& clock = warp.clock;
    if (std::exchange(clock.last_acquired, knowledge) == knowledge) return;
    clock.knows = warp.grid.releases.join(clock.knows, knowledge);
}

bool synchronized_with(const Warp& warp, unsigned lane, uint32_t earlier, unsigned earlier_lane,
                       uint32_t time) {
    if (!warp.block.has_warp(earlier)) return false;
    if (time < warp.block.clock.last_barrier) return true;
    if (earlier != warp.serial) return false;
    const WarpClock& clock = warp.clock;
    return lane == earlier_lane || time < clock.last_sync ||
           (clock.pair_syncs && time < clock.pair_syncs[lane][earlier_lane]);
}

bool released_to(Warp& warp, uint32_t earlier, uint32_t time) {
    const ReleaseGraph& graph = warp.grid.releases;
    if (graph.overflowed()) return true;
    if (!warp.clock.knows) return false;
    if (!warp.clock.search) warp.clock.search = std::make_unique<Search>();
    const uint32_t block = earlier - (earlier - warp.grid.first_serial) % warp.block.warps.size();
    return warp.clock.search->finds(graph, warp, block, earlier, time);
}

}  // namespace sim
