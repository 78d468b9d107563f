// Running a warp's paths. The path that is furthest behind goes first, and the front end orders
// the code so that this brings diverged lanes together again as early as possible.
#include <algorithm>

#include "exec/frame.h"
#include "exec/grid.h"
#include "observer.h"

namespace sim {
namespace {

// A looping path gives way to others once it has spent the warp's patience. A loop that reads
// what other threads write gets 64 rounds, enough for all 32 lanes to win a compare-and-swap.
constexpr int kPatience = 1 << 16;
constexpr int kCostOfWaiting = kPatience / 64;
// Lanes that wait behind the loop would run on alone, so then it gets many more.
constexpr int kCostOfWaitingDiverged = kPatience / 2048;
constexpr unsigned kMostIdleSpins = 2;
// How often a warp resumes such paths, while flags keep changing, before other warps run.
constexpr int kMostResumptions = 64;

bool runs_before(const Path& a, const Path& b) {
    if (a.frame->depth != b.frame->depth) return a.frame->depth > b.frame->depth;
    return a.next->site < b.next->site;
}

// Whether it is a warp operation that all the lanes call with the same mask, which names them all.
bool meets_at_once(const Warp& warp, const Instruction& instruction) {
    if (instruction.step != Step::collective) return instruction.step == Step::whole_warp;
    const LaneMask* masks = warp.row<uint32_t>(instruction.sources().back());
    const LaneMask first = masks[0];
    return (first & warp.alive) == warp.alive &&
           !any_lane([&](size_t lane) { return masks[lane] ^ first; });
}

}  // namespace

inline bool Warp::is_fast() const { return !checked && !grid.observer; }

// Runs the plain instructions from `at` on, in a fast run. Returns the first other instruction, or
// `end` if that comes first.
[[gnu::always_inline]] inline const Instruction* Warp::run_plain(const Instruction* at,
                                                                 const Instruction* end,
                                                                 LaneMask active) {
    for (at = at->unskipped; !end || at < end; at = at[1].unskipped) {
        if (!at->fast) return at;
        lanes = active;
        at->fast(*this, *at);
    }
    return end;
}

[[gnu::always_inline]] inline void Warp::count(const Instruction* start, uint64_t instructions,
                                               LaneMask active) {
    grid.counts.add(instructions, active);
    if (grid.counts.warp_instructions > grid.budget)
        grid.fail_budget(*this, start[instructions - 1]);
}

// A shortcut for a fast run while all lanes are on one path, which is most of the time. Returns
// true if the warp has exited or waits at a barrier. Otherwise the general scheduler continues.
[[gnu::always_inline]] inline bool Warp::run_converged() {
    Path& path = paths_[0];
    if (path.state != Path::State::ready) return false;
    if (path.frame != frame_) use_frame(*path.frame);
    const LaneMask active = path.lanes;
    const Instruction* const code = frame_->function.code.data();
    rejoin_ = nullptr;
    for (const Instruction* start = path.next;;) {
        const Instruction* const at = run_plain(start, nullptr, active);
        const LaneMask enabled = lanes = at->guarded ? active & predicate(at->guard()) : active;
        const bool whole = enabled == active;
        const auto count_all = [&] { count(start, at - start + 1, active); };
        if (!enabled) {
            count_all();
            start = at + 1;
        } else if (at->step == Step::branch && whole) {
            count_all();
            start = code + at->target;
            if (start <= at && should_yield(*at)) {
                path.state = Path::State::yielded;
                path.next = start;
                return false;
            }
        } else if (at->step == Step::barrier && whole) {
            count_all();
            path.state = Path::State::at_barrier;
            path.next = at;
            arrival = {.barrier = *row<uint32_t>(at->source(0)) % kBarriers};
            return arrived = true;
        } else if (at->step == Step::ret && whole && frame_->depth == 0) {
            count_all();
            alive = path_count_ = 0;
            ++grid.changes;
            return true;
        } else if (at->step == Step::branch && code + at->target > at) {
            // The other lanes run the body of an `if`. Usually it is plain, and they meet again.
            count_all();
            start = code + at->target;
            const LaneMask others = active & ~enabled;
            const Instruction* const stop = run_plain(at + 1, start, others);
            if (stop == start) {
                count(at + 1, stop - (at + 1), others);
                continue;
            }
            grid.counts.add(stop - (at + 1), others);
            paths_[0] = {enabled, Path::State::ready, frame_, start};
            paths_[path_count_++] = {others, Path::State::ready, frame_, stop};
            return false;
        } else if (whole && meets_at_once(*this, *at)) {
            count_all();
            at->run(*this, *at);
            start = at + 1;
        } else {
            grid.counts.add(at - start, active);
            path.next = at;
            return false;
        }
    }
}

void Warp::run() {
    for (int round = 0; round < kMostResumptions; ++round) {
        const uint64_t signals = signals_seen_ = grid.signals;
        patience_ = kPatience;
        idle_spins_ = 0;
        for (Path& path : std::span(paths_, path_count_)) {
            if (path.state == Path::State::yielded) path.state = Path::State::ready;
        }
        while (true) {
            if (is_fast() && path_count_ == 1 && run_converged()) return;
            if (!pick_path()) break;
            is_fast() ? run_path<false>() : run_path<true>();
        }
        if (std::ranges::find(paths(), Path::State::yielded, &Path::state) == paths().end()) {
            const auto waiting =
                std::ranges::find(paths(), Path::State::at_collective, &Path::state);
            if (waiting != paths().end()) fail_collective(*waiting);
            arrived = alive != 0;
            return;
        }
        if (grid.signals == signals) return;
    }
}

bool Warp::pick_path() {
    Path* best = nullptr;
    for (Path& path : std::span(paths_, path_count_)) {
        if (path.state == Path::State::ready && (!best || runs_before(path, *best))) best = &path;
    }
    if (!best) return false;
    current_ = *best;
    *best = paths_[--path_count_];
    rejoin_ = nullptr;
    for (const Path& path : paths()) {
        if (path.state != Path::State::ready || path.frame != current_.frame) continue;
        if (!rejoin_ || path.next < rejoin_) rejoin_ = path.next;
    }
    if (current_.frame != frame_) use_frame(*current_.frame);
    return true;
}

void Warp::park(Path path) {
    for (Path& other : std::span(paths_, path_count_)) {
        if (other.next == path.next && other.frame == path.frame && other.state == path.state) {
            other.lanes |= path.lanes;
            return;
        }
    }
    paths_[path_count_++] = path;
}

void Warp::leave_path(Path::State state, const Instruction* next) {
    current_.lanes &= ~lanes;
    park({lanes, state, current_.frame, next});
}

template <bool kInstrumented>
void Warp::run_path() {
    const LaneMask active = current_.lanes;
    const Instruction* const rejoin = rejoin_;
    do {
        const Instruction* const start = current_.next;
        const Instruction* at = start;
        const auto enabled = [&] { return at->guarded ? active & predicate(at->guard()) : active; };
        if constexpr (kInstrumented) {
            for (; at != rejoin; ++at) {
                lanes = enabled();
                instrument(*at);
                if (at->step != Step::plain) break;
                if (lanes) at->run(*this, *at);
            }
        } else {
            at = run_plain(at, rejoin, active);
            lanes = at == rejoin ? active : enabled();
        }
        count(start, at - start + (at != rejoin), active);
        current_.next = at;
        if (at == rejoin) break;
        ++current_.next;
        if (!lanes) continue;
        if (at->step == Step::branch) {
            follow_branch(*at);
        } else if (at->step >= Step::control) {
            at->run(*this, *at);
            break;
        } else {
            reach_collective(*at);
        }
    } while (current_.lanes == active && (!rejoin || current_.next < rejoin) &&
             !(kInstrumented && is_fast()));
    if (current_.lanes) park(current_);
}

void Warp::instrument(const Instruction& instruction) {
    if (grid.observer) grid.observer->issue(id(), instruction, current_.lanes, lanes);
    if (checked) check_instruction(*this, instruction, current_.lanes);
}

void Warp::follow_branch(const Instruction& branch) {
    const Instruction* target = &frame_->function.code[branch.target];
    if (target <= &branch && should_yield(branch)) {
        leave_path(Path::State::yielded, target);
    } else if (lanes == current_.lanes) {
        current_.next = target;
    } else {
        leave_path(Path::State::ready, target);
    }
}

inline bool Warp::should_yield(const Instruction& back_edge) {
    if (back_edge.has(Trait::spins)) {
        idle_spins_ =
            std::exchange(signals_seen_, grid.signals) == grid.signals ? idle_spins_ + 1 : 0;
        if (idle_spins_ >= kMostIdleSpins) {
            idle_spins_ = 0;
            return true;
        }
    }
    const int cost_of_waiting = rejoin_ ? kCostOfWaitingDiverged : kCostOfWaiting;
    patience_ -= back_edge.has(Trait::may_wait) ? cost_of_waiting : 1;
    if (patience_ > 0) return false;
    patience_ = kPatience;
    return true;
}

}  // namespace sim
