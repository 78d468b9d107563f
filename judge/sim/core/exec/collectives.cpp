// Instructions at which the lanes of a member mask wait for each other, such as shuffles.
#include <algorithm>

#include "checks/describe.h"
#include "exec/frame.h"
#include "exec/grid.h"

namespace sim {
namespace {

// Since Volta, lanes may meet at different copies of the same instruction.
bool can_meet(const Path& a, const Path& b) {
    const Instruction &x = *a.next, &y = *b.next;
    if (b.state != Path::State::at_collective) return false;
    if (x.step == Step::whole_warp) return &x == &y && a.frame == b.frame;
    return x.run == y.run && x.modifiers == y.modifiers && x.operand_count == y.operand_count;
}

// Copies the lanes of one operand to another, which has the width `bits`.
void copy_lanes(std::byte* to, const Warp& warp, const Operand& from, unsigned bits,
                LaneMask lanes) {
    auto* words = reinterpret_cast<uint32_t*>(to);
    if (bits == 1) {
        *words = merge(*words, warp.predicate(from), lanes);
    } else if (bits == 64) {
        merge(reinterpret_cast<uint64_t*>(to), warp.row<uint64_t>(from), lanes);
    } else {
        merge(words, warp.row<uint32_t>(from), lanes);
    }
}

}  // namespace

void Warp::reach_collective(const Instruction& instruction) {
    if (instruction.step == Step::whole_warp) {
        if (lanes == alive) return run_collective(instruction);
        for (const unsigned lane : LanesOf{lanes}) member_masks_[lane] = kAllLanes;
    } else {
        const LaneMask* masks = row<uint32_t>(instruction.sources().back());
        const LaneMask first = masks[first_lane(lanes)];
        const LaneMask alike = lanes_where([&](size_t lane) { return masks[lane] == first; });
        if ((first & alive) == lanes && (alike & lanes) == lanes)
            return run_collective(instruction);
        for (const unsigned lane : LanesOf{lanes}) {
            member_masks_[lane] = masks[lane];
            if (has_lane(masks[lane], lane)) continue;
            fail(instruction, Outcome::trap,
                 {FindingKind::bad_mask,
                  "own_lane_missing",
                  {{"thread", thread_name(*this, lane)}, {"lane", lane}, {"mask", masks[lane]}}});
        }
    }
    leave_path(Path::State::at_collective, &instruction);
    resolve_collectives();
}

void Warp::run_collective(const Instruction& instruction) {
    if (checked) {
        propagate(*this, instruction);
        // Only __syncwarp promises this, but every one of them holds the lanes together.
        sync_lanes(*this, lanes);
    }
    instruction.run(*this, instruction);
}

void Warp::resolve_collectives() {
    LaneMask undecided = 0;
    for (const Path& path : paths()) {
        if (path.state == Path::State::at_collective) undecided |= path.lanes;
    }
    while (undecided) {
        const unsigned leader = first_lane(undecided);
        const LaneMask mask = member_masks_[leader];
        const LaneMask alike =
            lanes_where([&](size_t lane) { return member_masks_[lane] == mask; });
        const Path& first = *std::ranges::find_if(
            paths(), [&](const Path& path) { return has_lane(path.lanes, leader); });
        Path parts[kWarpSize];
        size_t count = 0;
        LaneMask present = 0;
        for (const Path& path : paths()) {
            if (!(path.lanes & alike) || !can_meet(first, path)) continue;
            parts[count] = path;
            present |= parts[count++].lanes &= alike;
        }
        undecided &= ~present;
        if (present != (mask & alive)) continue;

        lanes = present;
        use_frame(*parts[0].frame);
        count == 1 ? run_collective(*parts[0].next) : run_scattered({parts, count});
        for (Path& path : std::span(paths_, path_count_)) path.lanes &= ~present;
        path_count_ = std::remove_if(paths_, paths_ + path_count_,
                                     [](const Path& path) { return !path.lanes; }) -
                      paths_;
        for (const Path& part : std::span(parts, count))
            park({part.lanes, Path::State::ready, part.frame, part.next + 1});
    }
}

// Gathers the operands of several copies of an instruction into one frame, and runs it there.
void Warp::run_scattered(std::span<const Path> parts) {
    Instruction joint = *parts[0].next;
    const Function scratch{.rows = 2u * joint.operand_count + 2};
    Frame frame(scratch, 0, 0);
    std::vector<Operand> operands(joint.operand_count);
    const auto bytes_of = [](Frame& owner, const Operand& operand) {
        return reinterpret_cast<std::byte*>(owner.rows.get()) + operand.offset;
    };
    for (uint32_t index = 0; index < operands.size(); ++index) {
        Operand& operand = operands[index];
        operand = {.offset = (2 * index + 2) * kRowBytes, .slot = 2 * index + 2};
        for (const Path& part : parts)
            operand.bits = std::max(operand.bits, part.next->operands[index].bits);
        for (const Path& part : parts) {
            use_frame(*part.frame);
            copy_lanes(bytes_of(frame, operand), *this, part.next->operands[index], operand.bits,
                       part.lanes);
            frame.taints[operand.slot].assign(taint(part.next->operands[index]), part.lanes);
        }
    }
    joint.operands = operands.data();
    use_frame(frame);
    run_collective(joint);
    for (const Path& part : parts) {
        for (unsigned index = 0; index < joint.result_count; ++index) {
            const Operand& result = part.next->result(index);
            copy_lanes(bytes_of(*part.frame, result), *this, operands[index], operands[index].bits,
                       part.lanes);
            part.frame->taints[result.slot].assign(taint(operands[index]), part.lanes);
        }
    }
    use_frame(*parts[0].frame);
}

void Warp::fail_collective(const Path& waiting) {
    const unsigned lane = first_lane(waiting.lanes);
    const LaneMask mask = member_masks_[lane];
    const auto absent_from = [&](const Path& path) {
        const LaneMask differing =
            lanes_where([&](size_t other) { return member_masks_[other] != mask; });
        return path.lanes & mask & (can_meet(waiting, path) ? differing : kAllLanes);
    };
    const Path& elsewhere = *std::ranges::find_if(paths(), absent_from);
    const unsigned absent = first_lane(absent_from(elsewhere));
    const Location& other = *elsewhere.next->location;
    const char* variant =
        elsewhere.state == Path::State::at_barrier ? "lane_at_barrier" : "lane_at_other_call";
    if (can_meet(waiting, elsewhere)) variant = "different_masks";
    lanes = waiting.lanes;
    use_frame(*waiting.frame);
    fail(*waiting.next, Outcome::trap,
         {FindingKind::bad_mask,
          variant,
          {{"thread", thread_name(*this, lane)},
           {"mask", mask},
           {"other_lane", absent},
           {"other_mask", member_masks_[absent]},
           {"other_at", at_line(other)}},
          {},
          other});
}

}  // namespace sim
