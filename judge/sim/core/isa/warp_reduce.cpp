// match and redux. As for a shuffle, each handler runs once for each group of lanes that meet.
#include <algorithm>

#include "isa/lanewise.h"
#include "isa/modifiers.h"
#include "isa/table.h"

namespace sim {
namespace {

template <class T>
LaneMask peers_of(const Warp& warp, const Values<T>& keys, unsigned lane) {
    const T key = keys[lane];
    return warp.lanes & lanes_where([&](size_t other) { return keys[other] == key; });
}

template <class T>
void match_any(Warp& warp, const Instruction& instruction) {
    const Values<T> keys(warp, instruction.source(0));
    PerLane<LaneMask> peers{};
    for (const unsigned lane : LanesOf{warp.lanes}) peers[lane] = peers_of(warp, keys, lane);
    warp.write(instruction.result(), peers);
}

template <class T>
void match_all(Warp& warp, const Instruction& instruction) {
    const Values<T> keys(warp, instruction.source(0));
    const bool alike = peers_of(warp, keys, first_lane(warp.lanes)) == warp.lanes;
    produce(warp, instruction.result(), [peers = alike ? warp.lanes : 0](size_t) { return peers; });
    if (instruction.result_count == 2)
        warp.write_predicate(instruction.result(1), alike ? kAllLanes : 0);
}

Binding decode_match(Opcode& op) {
    const int all = op.take_one_of({"any", "all"});
    const Type type = op.take_type();
    const bool suits = op.has_operands({32}, {bits_of(type), 32}) ||
                       (all == 1 && op.has_operands({32, 1}, {bits_of(type), 32}));
    if (all < 0 || !suits || !op.take("sync")) return {};
    return for_type<uint32_t, uint64_t>(type, [&]<class T>(T) {
        return Binding{all ? match_all<T> : match_any<T>, Flow::compute, 0, Step::collective};
    });
}

enum class Fold : uint8_t { add, minimum, maximum, bit_and, bit_or, bit_xor };

struct Reduction {
    Fold fold;
    bool is_signed;
};

int64_t folded(Fold fold, int64_t a, int64_t b) {
    const int64_t outcomes[] = {a + b, std::min(a, b), std::max(a, b), a & b, a | b, a ^ b};
    return outcomes[static_cast<size_t>(fold)];
}

void reduce(Warp& warp, const Instruction& instruction) {
    const auto [fold, is_signed] = form_of<Reduction>(instruction.modifiers);
    const uint32_t* row = warp.row<uint32_t>(instruction.source(0));
    const auto value = [&](unsigned lane) -> int64_t {
        return is_signed ? int64_t{static_cast<int32_t>(row[lane])} : row[lane];
    };
    int64_t total = value(first_lane(warp.lanes));
    for (const unsigned lane : LanesOf{warp.lanes & (warp.lanes - 1)})
        total = folded(fold, total, value(lane));
    produce(warp, instruction.result(), [=](size_t) { return static_cast<uint32_t>(total); });
    if (!warp.checked) return;
    const Taint source = warp.taint(instruction.source(0));
    const LaneMask spoilt = source.undefined & warp.lanes ? kAllLanes : 0;
    warp.taint(instruction.result()).assign({spoilt, 0, source.origin}, warp.lanes);
}

Binding decode_redux(Opcode& op) {
    const int fold = op.take_one_of({"add", "min", "max", "and", "or", "xor"});
    const int type = op.take_one_of({"s32", "u32", "b32"});
    if (fold < 0 || type < 0 || !op.take("sync") || !op.has_operands({32}, {32, 32})) return {};
    const Reduction reduction{static_cast<Fold>(fold), type == 0};
    return {reduce, Flow::manual, modifiers_of(reduction), Step::collective};
}

constexpr Row kRows[] = {{"match", decode_match}, {"redux", decode_redux}};

}  // namespace

const Family kWarpReduceFamily = kRows;

}  // namespace sim
