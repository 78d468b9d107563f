// The scheduler's shortcuts for a fast run, while all lanes of a warp are on one path. That is most
// of the time. They are inline so that a block can change from warp to warp cheaply.
#pragma once

#include "exec/frame.h"
#include "exec/grid.h"

namespace sim {

// A looping path gives way to other paths once it has used up the warp's patience.
inline constexpr int kPatience = 1 << 16;

inline void Warp::begin_round() {
    signals_at_start_ = signals_seen_ = grid.signals;
    patience_ = kPatience;
    idle_spins_ = 0;
}

// Those of `active` that the instruction's guard lets through.
inline LaneMask Warp::enabled(const Instruction& instruction, LaneMask active) const {
    const auto* word = reinterpret_cast<const LaneMask*>(registers() + instruction.guard_offset);
    return active & (*word ^ instruction.guard_flip);
}

// Runs the plain instructions from `at` on. Returns the first other instruction, or `end` if that
// is not null and comes first.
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

// Counts the instructions from `start` to just before `end`.
[[gnu::always_inline]] inline void Warp::count(const Instruction* start, const Instruction* end,
                                               LaneMask active) {
    grid.counts.add(end - start, active);
    if (grid.counts.warp_instructions > grid.next_check) [[unlikely]]
        grid.check_budget(*this, end[-1]);
}

// Whether it is a warp operation that all the lanes call with the same mask, which names them all.
inline bool meets_at_once(const Warp& warp, const Instruction& instruction) {
    if (instruction.step != Step::collective) return instruction.step == Step::whole_warp;
    const LaneMask* masks = warp.row<uint32_t>(instruction.sources().back());
    const LaneMask first = masks[0];
    return (first & warp.alive) == warp.alive &&
           !any_lane([&](size_t lane) { return masks[lane] ^ first; });
}

inline bool Warp::is_converged() const {
    return is_fast() && path_count_ == 1 && paths_[0].state == Path::State::ready;
}

[[gnu::always_inline]] inline Warp::Stop Warp::run_converged() {
    Path& path = paths_[0];
    if (path.frame != frame_) [[unlikely]]
        use_frame(*path.frame);
    const LaneMask active = path.lanes;
    for (const Instruction* start = path.next;;) {
        const Instruction* const at = run_plain(start, nullptr, active);
        const LaneMask taking = lanes = enabled(*at, active);
        const bool all = taking == active;
        if (at->step == Step::barrier && all) {
            count(start, at + 1, active);
            path.next = at + 1;
            return Stop::past_barrier;
        }
        if (!taking) {
            count(start, at + 1, active);
            start = at + 1;
        } else if (at->step == Step::branch && at->destination > at) {
            count(start, at + 1, active);
            start = at->destination;
            if (all) continue;
            // The other lanes run the body of an `if`. Usually it is plain, and they meet again.
            const LaneMask others = active & ~taking;
            const Instruction* const stop = run_plain(at + 1, start, others);
            if (stop != start) {
                grid.counts.add(stop - (at + 1), others);
                paths_[0] = {taking, Path::State::ready, frame_, start};
                paths_[path_count_++] = {others, Path::State::ready, frame_, stop};
                return Stop::other;
            }
            count(at + 1, stop, others);
        } else if (at->step == Step::branch && all && !at->has(Trait::may_wait) && patience_ > 1) {
            count(start, at + 1, active);
            --patience_;
            start = at->destination;
        } else if (at->step == Step::ret && all && frame_->depth == 0) {
            count(start, at + 1, active);
            alive = path_count_ = 0;
            ++grid.changes;
            return Stop::exited;
        } else if (all && meets_at_once(*this, *at)) {
            count(start, at + 1, active);
            at->run(*this, *at);
            start = at + 1;
        } else {
            grid.counts.add(at - start, active);
            path.next = at;
            return Stop::other;
        }
    }
}

[[gnu::always_inline]] inline const Instruction* Warp::run_past_barrier() {
    if (is_converged()) [[likely]] {
        begin_round();
        const Stop stop = run_converged();
        if (stop == Stop::past_barrier) return paths_[0].next - 1;
        if (stop == Stop::exited) return nullptr;
        finish_run();
    } else {
        run();
    }
    if (!arrived || path_count_ != 1 || paths_[0].next->step != Step::barrier) return nullptr;
    pass_barrier(0, 0);
    return paths_[0].next - 1;
}

inline void Warp::return_to_barrier() {
    const Instruction& barrier = *--paths_[0].next;
    paths_[0].state = Path::State::at_barrier;
    arrival = {.barrier = *row<uint32_t>(barrier.source(0)) % kBarriers};
    arrived = true;
}

}  // namespace sim
