// Running a warp's paths. The path that is earliest in the code runs first. The front end orders
// the code so that this rule brings diverged lanes together again as early as possible.
#include <algorithm>

#include "exec/converged.h"
#include "observer.h"

namespace sim {
namespace {

// A loop that reads what other threads write gives way after 64 iterations. That is enough for all
// 32 lanes to win a compare-and-swap.
constexpr int kCostOfWaiting = kPatience / 64;
// If other lanes wait after the loop, giving way would let them continue alone. So then the loop
// gets many more iterations.
constexpr int kCostOfWaitingDiverged = kPatience / 2048;
constexpr unsigned kMostIdleSpins = 2;
// While flags keep changing, a warp resumes the paths that gave way. After this many times, other
// warps run.
constexpr int kMostPathResumptions = 64;

bool runs_before(const Path& a, const Path& b) {
    if (a.frame->depth != b.frame->depth) return a.frame->depth > b.frame->depth;
    return a.next->site < b.next->site;
}

}  // namespace

void Warp::run() {
    begin_round();
    wake_paths();
    finish_run();
}

void Warp::wake_paths() {
    for (Path& path : std::span(paths_, path_count_)) {
        if (path.state == Path::State::yielded) path.state = Path::State::ready;
    }
}

void Warp::finish_run() {
    for (int round = 1;; ++round) {
        while (true) {
            const Stop stop = is_converged() ? run_converged() : Stop::other;
            if (stop == Stop::past_barrier) return_to_barrier();
            if (stop != Stop::other) return;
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
        // What runs next depends on `signals`, which does not count the atomics in a log.
        if (grid.used_atomics) grid.require_order();
        if (grid.signals == signals_at_start_ || round == kMostPathResumptions) return;
        begin_round();
        wake_paths();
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
        if constexpr (kInstrumented) {
            for (; at != rejoin; ++at) {
                lanes = enabled(*at, active);
                instrument(*at);
                if (at->step != Step::plain) break;
                if (lanes) at->run(*this, *at);
            }
        } else {
            at = run_plain(at, rejoin, active);
            lanes = at == rejoin ? active : enabled(*at, active);
        }
        count(start, at + (at != rejoin), active);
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
    const Instruction* target = branch.destination;
    if (target <= &branch && should_yield(branch)) {
        leave_path(Path::State::yielded, target);
    } else if (lanes == current_.lanes) {
        current_.next = target;
    } else {
        leave_path(Path::State::ready, target);
    }
}

bool Warp::should_yield(const Instruction& back_edge) {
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
