// Shuffles and votes. A collective's handler runs once for each group of lanes that meet.
#include "checks/definedness.h"
#include "isa/lanewise.h"
#include "isa/table.h"

namespace sim {
namespace {

enum class Direction : uint8_t { up, down, butterfly, indexed };

// `control` holds the last lane of a segment in its low byte, and the segment's mask in the next.
template <Direction kDirection>
int source_lane(int lane, uint32_t distance, uint32_t control, bool& in_range) {
    const int step = distance & 31, segment = control >> 8 & 31;
    const int first = lane & segment, limit = first | (control & 31 & ~segment);
    int from = first | (step & ~segment);
    if (kDirection == Direction::up) from = lane - step;
    if (kDirection == Direction::down) from = lane + step;
    if (kDirection == Direction::butterfly) from = lane ^ step;
    in_range = kDirection == Direction::up ? from >= limit : from <= limit;
    return in_range ? from : lane;
}

void shuffle_taint(Warp& warp, const Instruction& instruction, const PerLane<uint32_t>& from,
                   LaneMask absent) {
    const Taint source = warp.taint(instruction.source(0));
    const auto moved = [&](LaneMask mask) {
        return mask ? lanes_where([&](size_t lane) { return (mask >> from[lane] & 1) != 0; }) &
                          ~absent
                    : 0;
    };
    Taint result{moved(source.undefined & warp.lanes), moved(source.from_host), source.origin};
    if (absent && !result.undefined) {
        result.origin =
            absent_lane_origin(warp, instruction, first_lane(absent), from[first_lane(absent)]);
    }
    result.undefined |= absent;
    warp.taint(instruction.result()).assign(result, warp.lanes);
    if (instruction.result_count == 2) warp.taint(instruction.result(1)).assign({}, warp.lanes);
}

template <Direction kDirection>
void shuffle(Warp& warp, const Instruction& instruction) {
    const Values<uint32_t> values(warp, instruction.source(0)),
        distance(warp, instruction.source(1)), control(warp, instruction.source(2));
    PerLane<uint32_t> from, result;
    const LaneMask in_range = lanes_where([&](size_t lane) {
        bool inside;
        from[lane] = source_lane<kDirection>(lane, distance[lane], control[lane], inside);
        return inside;
    });
    all_lanes([&](size_t lane) { result[lane] = values[from[lane]]; });
    const LaneMask group = warp.lanes;
    LaneMask absent = 0;
    if (group != kAllLanes) {
        // The value is undefined. Hardware usually gives zero.
        absent = group & lanes_where([&](size_t lane) { return (group >> from[lane] & 1) == 0; });
        for (const unsigned lane : LanesOf{absent}) result[lane] = 0;
    }
    if (warp.checked) shuffle_taint(warp, instruction, from, absent);
    warp.write(instruction.result(), result);
    if (instruction.result_count == 2) warp.write_predicate(instruction.result(1), in_range);
}

Binding decode_shfl(Opcode& op) {
    static constexpr Handler kHandlers[] = {shuffle<Direction::up>, shuffle<Direction::down>,
                                            shuffle<Direction::butterfly>,
                                            shuffle<Direction::indexed>};
    const int direction = op.take_one_of({"up", "down", "bfly", "idx"});
    const bool suits =
        op.has_operands({32}, {32, 32, 32, 32}) || op.has_operands({32, 1}, {32, 32, 32, 32});
    if (direction < 0 || !suits || !op.take("sync") || !op.take("b32")) return {};
    return {kHandlers[direction], Flow::manual, 0, Step::collective};
}

enum class Vote : uint8_t { all, any, uniform, ballot };

void vote(Warp& warp, const Instruction& instruction) {
    const auto kind = static_cast<Vote>(instruction.modifiers);
    const LaneMask yes = warp.predicate(instruction.source(0)) & warp.lanes;
    if (kind == Vote::ballot)
        return produce(warp, instruction.result(), [=](size_t) { return yes; });
    const bool holds =
        kind == Vote::any ? yes != 0 : yes == warp.lanes || (kind == Vote::uniform && yes == 0);
    warp.write_predicate(instruction.result(), holds ? kAllLanes : 0);
}

Binding decode_vote(Opcode& op) {
    const int kind = op.take_one_of({"all", "any", "uni", "ballot"});
    const unsigned bits = kind == static_cast<int>(Vote::ballot) ? 32 : 1;
    if (kind < 0 || !op.take("sync") || bits_of(op.take_type()) != bits ||
        !op.has_operands({bits}, {1, 32}))
        return {};
    return {vote, Flow::compute, static_cast<uint32_t>(kind), Step::collective};
}

void active_mask(Warp& warp, const Instruction& instruction) {
    produce(warp, instruction.result(), [lanes = warp.lanes](size_t) { return lanes; });
}

Binding decode_activemask(Opcode& op) {
    return op.take("b32") && op.has_operands({32}, {}) ? Binding{active_mask} : Binding{};
}

// __syncwarp only makes the lanes wait for each other, and the scheduler does that.
Binding decode_warp_barrier(Opcode& op) {
    if (!op.take("warp") || !op.take("sync") || !op.has_operands({}, {32})) return {};
    return {[](Warp&, const Instruction&) {}, Flow::manual, 0, Step::collective};
}

constexpr Row kRows[] = {{"shfl", decode_shfl},
                         {"vote", decode_vote},
                         {"activemask", decode_activemask},
                         {"bar", decode_warp_barrier}};

}  // namespace

const Family kShuffleFamily = kRows;

}  // namespace sim
