// Deciding whether an earlier access in a launch is ordered before what a thread does now.
//
// Each block has a clock that advances whenever its threads synchronise. For a barrier of the whole
// block or of one warp, comparing times is enough. Other kinds of order (a fence and then an
// atomic, or a barrier of some warps) form a graph of releases. The graph is searched only if the
// times do not order the two accesses. Where this is less exact than the PTX memory model, it
// treats the accesses as ordered, so that it gives no false alarm.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "lanes.h"

namespace sim {

class Block;
class Warp;

// A node of the graph. It stands for its own release and for those of all its ancestors. 0 means
// none.
using Knowledge = uint32_t;

enum class Scope : uint8_t { block, device };

// Accesses before these times, by the whole block and by one warp, are published.
struct Published {
    uint32_t by_block = 0, by_warp = 0;
};

struct BlockClock {
    uint32_t now = 0;
    uint32_t last_barrier = 0;   // Or the start of the block.
    uint32_t published[2] = {};  // By Scope.
    bool fenced[2] = {};         // Since the last barrier.
};

class Search;

struct WarpClock {
    WarpClock();
    ~WarpClock();
    void restart();

    uint32_t last_sync = 0;                           // When all its lanes last met.
    std::unique_ptr<PerLane<uint32_t>[]> pair_syncs;  // Of some: [later lane][earlier lane].
    Published published[2];                           // By Scope.
    Knowledge knows = 0, last_acquired = 0;
    std::unique_ptr<Search> search;
};

class ReleaseGraph {
  public:
    struct Node {
        Knowledge parents[2];
        uint32_t block, warp;  // As serial numbers of warps; a block has that of its first.
        Published published[2];
    };
    struct Addresses;

    ReleaseGraph();
    ~ReleaseGraph();

    Knowledge join(Knowledge a, Knowledge b);
    Knowledge add(const Node& node);
    const Node& at(Knowledge number) const { return nodes_[number - 1]; }
    bool empty() const { return nodes_.empty(); }
    // If the graph has reached its size limit, all accesses count as ordered.
    bool overflowed() const;

    std::unique_ptr<Addresses> released_at;

  private:
    std::vector<Node> nodes_;
};

void sync_lanes(Warp& warp, LaneMask lanes);
void sync_block(Block& block);
void fence(Warp& warp, Scope scope);
bool has_fenced(const Warp& warp);

// An atomic write publishes the accesses that came before a fence of its warp. An atomic read of
// the same address is then ordered after them.
void release(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes);
void acquire(Warp& warp, const PerLane<uint64_t>& addresses, LaneMask lanes);

// The same for barriers. `arrive` adds all accesses of the warp to `so_far`, and `learn` orders the
// warp after such a set.
Knowledge arrive(Warp& warp, Knowledge so_far);
void learn(Warp& warp, Knowledge knowledge);

// Whether an access made in this launch at `time` by a lane of the warp with the serial number
// `earlier` comes before what `lane` does now.
bool synchronized_with(const Warp& warp, unsigned lane, uint32_t earlier, unsigned earlier_lane,
                       uint32_t time);
bool released_to(Warp& warp, uint32_t earlier, uint32_t time);

}  // namespace sim
