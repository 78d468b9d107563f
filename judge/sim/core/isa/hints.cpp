// Hints for the caches and the profiler. They change no result.
#include "isa/lanewise.h"
#include "isa/memory_form.h"
#include "isa/table.h"

namespace sim {
namespace {

void ignore_advice(Opcode& op) {
    take_space(op);
    op.ignore({"L1", "L2", "L2::evict_first", "L2::evict_last", "L2::evict_normal",
               "L2::evict_unchanged", "mask"});
}

Binding decode_hint(Opcode& op) {
    ignore_advice(op);
    return {[](Warp&, const Instruction&) {}, Flow::manual};
}

// A policy is opaque, and accesses ignore it.
Binding decode_policy(Opcode& op) {
    ignore_advice(op);
    op.ignore({"fractional", "range", "cvt", "b64"});
    if (op.instruction.result_count != 1 || !fits(op.instruction.result(), 64)) return {};
    return {[](Warp& warp, const Instruction& instruction) {
                warp.write(instruction.result(), PerLane<uint64_t>{});
            },
            Flow::defined};
}

constexpr Row kRows[] = {{"prefetch", decode_hint},      {"prefetchu", decode_hint},
                         {"applypriority", decode_hint}, {"discard", decode_hint},
                         {"pmevent", decode_hint},       {"createpolicy", decode_policy}};

}  // namespace

const Family kHintFamily = kRows;

}  // namespace sim
