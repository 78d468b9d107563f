// The barriers of a block. A warp arrives once all its lanes that have not exited wait.
#include <algorithm>

#include "checks/describe.h"
#include "exec/frame.h"
#include "exec/grid.h"
#include "observer.h"

namespace sim {
namespace {

BarrierForm form_of(const Instruction& instruction) {
    return std::bit_cast<BarrierForm>(instruction.modifiers);
}

// The compiler may make several copies of one barrier, so we compare source lines.
bool diverge(const Instruction& a, const Instruction& b) {
    return form_of(a).aligned && form_of(b).aligned && a.location != b.location &&
           a.location->line && b.location->line;
}

[[noreturn]] void fail_divergence(const Warp& warp, unsigned lane, const Instruction& here,
                                  const Value& other_thread, const Instruction& there) {
    warp.fail(here, Outcome::trap,
              {FindingKind::barrier_divergence,
               "different_barriers",
               {{"thread", thread_name(warp, lane)},
                {"at", at_line(*here.location)},
                {"other_thread", other_thread},
                {"other_at", at_line(*there.location)}},
               {},
               *there.location});
}

}  // namespace

void Warp::wait_at_barrier(const Instruction& instruction, const Arrival& fresh) {
    const auto waiting = std::ranges::find(paths(), Path::State::at_barrier, &Path::state);
    if (waiting != paths().end() && arrival.barrier != fresh.barrier) {
        fail_divergence(*this, first_lane(lanes), instruction,
                        thread_name(*this, first_lane(waiting->lanes)), *waiting->next);
    }
    arrival = {fresh.barrier, fresh.threads, arrival.votes | fresh.votes};
    leave_path(Path::State::at_barrier, &instruction);
}

void Warp::pass_barrier(uint32_t votes, uint32_t threads) {
    for (Path& path : std::span(paths_, path_count_)) {
        const Instruction& instruction = *path.next++;
        path.state = Path::State::ready;
        if (instruction.result_count == 0) continue;
        use_frame(*path.frame);
        lanes = path.lanes;
        taint(instruction.result()).assign({}, lanes);
        const BarrierForm::Action action = form_of(instruction).action;
        if (action == BarrierForm::Action::count) {
            PerLane<uint32_t> counts;
            counts.fill(votes);
            write(instruction.result(), counts);
        } else {
            const bool holds = action == BarrierForm::Action::all ? votes == threads : votes != 0;
            write_predicate(instruction.result(), holds ? kAllLanes : 0);
        }
    }
    arrived = false;
    arrival = {};
}

void Block::arrive(Warp& warp) {
    Barrier& barrier = barriers_[warp.arrival.barrier];
    // Whole warps may meet at a named barrier from different places.
    const bool is_syncthreads = warp.arrival.barrier == 0 && warp.arrival.threads == 0;
    for (const Path& path : warp.paths()) {
        const unsigned lane = first_lane(path.lanes);
        if (!barrier.instruction) {
            barrier.instruction = path.next;
            barrier.thread = warp.index * kWarpSize + lane;
        } else if (is_syncthreads && diverge(*path.next, *barrier.instruction)) {
            const Value first =
                thread_name(*warps[barrier.thread / kWarpSize], barrier.thread % kWarpSize);
            fail_divergence(warp, lane, *path.next, first, *barrier.instruction);
        }
    }
    barriers_in_use_ |= kLaneBit[warp.arrival.barrier];
    barrier.arrived |= kLaneBit[warp.index];
    barrier.expected_threads = warp.arrival.threads;
    barrier.threads += std::popcount(warp.alive);
    barrier.votes += std::popcount(warp.arrival.votes);
    if (checked && barrier.expected_threads)
        barrier.knowledge = sim::arrive(warp, barrier.knowledge);
    if (form_of(*warp.paths().front().next).action == BarrierForm::Action::arrive) {
        warp.pass_barrier(0, 0);
    } else {
        barrier.waiting |= kLaneBit[warp.index];
    }
    if (barrier.expected_threads) open_if_complete(barrier);
}

bool Block::open_if_complete(Barrier& barrier) {
    const bool whole_block = (live_warps_ & ~barrier.waiting) == 0;
    const uint32_t counted = std::popcount(barrier.arrived) * kWarpSize;
    if (!barrier.arrived ||
        !(barrier.expected_threads ? counted >= barrier.expected_threads : whole_block))
        return false;
    if (checked && whole_block) {
        sync_block(*this);
        exited_before_barrier |= barrier.threads < grid.launch.block.volume();
    }
    if (grid.observer) grid.observer->pass_barrier(index, *barrier.instruction);
    for (const unsigned number : LanesOf{barrier.waiting}) {
        if (barrier.knowledge && !whole_block) learn(*warps[number], barrier.knowledge);
        warps[number]->pass_barrier(barrier.votes, barrier.threads);
    }
    barrier = {};
    return true;
}

void Block::fail_stuck() {
    const Warp& warp = *warps[first_lane(live_warps_)];
    const Path& path = warp.paths().front();
    const Barrier& barrier = barriers_[warp.arrival.barrier];
    const uint32_t expected = barrier.expected_threads ? barrier.expected_threads
                                                       : std::popcount(live_warps_) * kWarpSize;
    warp.fail(*path.next, Outcome::timeout,
              {FindingKind::deadlock,
               "barrier",
               {{"thread", thread_name(warp, first_lane(path.lanes))},
                {"barrier", warp.arrival.barrier},
                {"expected", expected},
                {"arrived", barrier.threads}}});
}

}  // namespace sim
