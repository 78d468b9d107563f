// Running a block in rounds. In each round, every warp runs as far as its next barrier.
#include "exec/converged.h"
#include "observer.h"

namespace sim {
namespace {

// While flags keep changing, a block resumes the warps that gave way. After this many times, other
// blocks run.
constexpr int kMostWarpResumptions = 64;

}  // namespace

inline Warp& Block::warp_at(unsigned turn) const {
    return *warps[grid.contrary ? warp_count_ - 1 - turn : turn];
}

// A shortcut for a fast run. As long as every warp that does not exit ends its round at the same
// barrier, nobody needs to count the arrivals. Returns the first warp that does something else, or
// null at the end of the block. `signals` gets the grid's count at the start of the last round.
Warp* Block::run_in_step(uint64_t& signals) {
    while (live_warps_) {
        signals = grid.signals;
        const Instruction* barrier = nullptr;
        for (unsigned turn = 0; turn < warp_count_; ++turn) {
            Warp& warp = warp_at(turn);
            if (!warp.alive) continue;
            const Instruction* const reached = warp.run_past_barrier();
            if (!warp.alive) {
                live_warps_ &= ~kLaneBit[warp.index];
            } else if (reached && (!barrier || reached == barrier)) {
                barrier = reached;
            } else {
                if (reached) warp.return_to_barrier();
                for (unsigned earlier = 0; earlier < turn; ++earlier) {
                    if (!warp_at(earlier).alive) continue;
                    warp_at(earlier).return_to_barrier();
                    arrive(warp_at(earlier));
                }
                return &warp;
            }
        }
    }
    return nullptr;
}

bool Block::run() {
    for (int resumptions = 0; live_warps_;) {
        uint64_t signals = grid.signals;
        bool ran = false, yielded = false;
        const auto end_turn = [&](Warp& warp) {
            ran = true;
            yielded |= warp.can_run();
            if (warp.arrived) arrive(warp);
            if (!warp.alive) live_warps_ &= ~kLaneBit[warp.index];
        };
        unsigned turn = 0;
        if (!checked && !grid.observer && !barriers_in_use_) {
            Warp* const out_of_step = run_in_step(signals);
            if (!out_of_step) break;
            end_turn(*out_of_step);
            while (&warp_at(turn++) != out_of_step) {
            }
        }
        for (; turn < warp_count_; ++turn) {
            Warp& warp = warp_at(turn);
            if (!warp.can_run()) continue;
            warp.run();
            end_turn(warp);
        }
        // Barriers open only now, so that between two barriers every warp runs once, in order.
        bool opened = false;
        for (const unsigned number : LanesOf{barriers_in_use_}) {
            opened |= open_if_complete(barriers_[number]);
            if (!barriers_[number].arrived) barriers_in_use_ &= ~kLaneBit[number];
        }
        if (!ran && !opened) fail_stuck();
        if (yielded && (grid.signals == signals || ++resumptions == kMostWarpResumptions))
            return false;
    }
    if (grid.observer) grid.observer->end_block(index);
    return true;
}

}  // namespace sim
