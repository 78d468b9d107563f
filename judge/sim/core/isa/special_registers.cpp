// Reading %tid and the like. The front end turns each such read into `sreg.<name>`.
#include "exec/grid.h"
#include "isa/lanewise.h"
#include "isa/table.h"

namespace sim {
namespace {

uint32_t along(Dim3 shape, unsigned axis) {
    return axis == 0 ? shape.x : axis == 1 ? shape.y : shape.z;
}

// Time is the count of instructions, so that every run gives the same result. One instruction takes
// a nanosecond.
uint64_t now(const Warp& warp) {
    warp.grid.require_order();

    return warp.grid.machine.totals.warp_instructions + warp.grid.counts.warp_instructions;
}

// The same in every lane.
struct UniformRegister {
    std::string_view name;
    uint64_t (*read)(const Warp& warp, unsigned axis);
};

constexpr UniformRegister kUniform[] = {
    {"ntid",
     [](const Warp& warp, unsigned axis) -> uint64_t {
         return along(warp.grid.launch.block, axis);
     }},
    {"nctaid",
     [](const Warp& warp, unsigned axis) -> uint64_t {
         return along(warp.grid.launch.grid, axis);
     }},
    {"warpid", [](const Warp& warp, unsigned) -> uint64_t { return warp.index; }},
    {"nwarpid", [](const Warp&, unsigned) -> uint64_t { return 64; }},
    {"smid", [](const Warp&, unsigned) -> uint64_t { return 0; }},
    {"nsmid", [](const Warp&, unsigned) -> uint64_t { return 1; }},
    {"gridid", [](const Warp& warp, unsigned) { return warp.grid.machine.totals.launches; }},
    {"clock", [](const Warp& warp, unsigned) { return now(warp); }},
    {"clock64", [](const Warp& warp, unsigned) { return now(warp); }},
    {"globaltimer", [](const Warp& warp, unsigned) { return now(warp); }},
    {"envreg1", [](const Warp& warp, unsigned) { return warp.grid.workspace >> 32; }},
    {"envreg2", [](const Warp& warp, unsigned) { return warp.grid.workspace & UINT32_MAX; }},
    {"dynamic_smem_size",
     [](const Warp& warp, unsigned) -> uint64_t { return warp.grid.launch.dynamic_shared_bytes; }},
    {"total_smem_size",
     [](const Warp& warp, unsigned) -> uint64_t {
         return warp.grid.launch.dynamic_shared_bytes +
                warp.grid.launch.kernel->static_shared_bytes;
     }},
    {"reserved_smem_offset_0",
     [](const Warp&, unsigned) -> uint64_t { return window_start(kReservedWindow); }},
    {"reserved_smem_offset_1",
     [](const Warp&, unsigned) -> uint64_t { return window_start(kReservedWindow); }},
};

constexpr unsigned kAxisBits = 2;

template <class Word>
void read_uniform(Warp& warp, const Instruction& instruction) {
    const uint32_t choice = instruction.modifiers;
    const auto value =
        static_cast<Word>(kUniform[choice >> kAxisBits].read(warp, choice % (1 << kAxisBits)));
    produce(warp, instruction.result(), [=](size_t) { return value; });
}

void read_block_index(Warp& warp, const Instruction& instruction) {
    const uint32_t value = along(warp.block.position, instruction.modifiers);
    produce(warp, instruction.result(), [=](size_t) { return value; });
}

void read_thread_index(Warp& warp, const Instruction& instruction) {
    warp.write(instruction.result(), warp.grid.thread_indices[warp.index][instruction.modifiers]);
}

template <uint32_t (*kValue)(unsigned lane)>
void read_per_lane(Warp& warp, const Instruction& instruction) {
    produce(warp, instruction.result(), [](size_t lane) { return kValue(lane); });
}

uint32_t lane_number(unsigned lane) { return lane; }
uint32_t own_lane(unsigned lane) { return kLaneBit[lane]; }
uint32_t lanes_below(unsigned lane) { return kLaneBit[lane] - 1; }
uint32_t lanes_up_to(unsigned lane) { return lanes_below(lane) | own_lane(lane); }
uint32_t lanes_above(unsigned lane) { return ~lanes_up_to(lane); }
uint32_t lanes_from(unsigned lane) { return ~lanes_below(lane); }

Binding decode_sreg(Opcode& op) {
    const bool narrow = op.has_operands({32}, {});
    if (!narrow && !op.has_operands({64}, {})) return {};
    const uint32_t axis = std::max(op.take_one_of({"x", "y", "z"}), 0);
    if (narrow && op.take("ctaid")) return {read_block_index, Flow::compute, axis};
    for (uint32_t index = 0; index < std::size(kUniform); ++index) {
        if (!op.take(kUniform[index].name)) continue;
        return {narrow ? read_uniform<uint32_t> : read_uniform<uint64_t>, Flow::compute,
                index << kAxisBits | axis};
    }
    static constexpr Handler kPerLane[] = {read_thread_index,          read_per_lane<lane_number>,
                                           read_per_lane<own_lane>,    read_per_lane<lanes_below>,
                                           read_per_lane<lanes_up_to>, read_per_lane<lanes_above>,
                                           read_per_lane<lanes_from>};
    const int which = op.take_one_of({"tid", "laneid", "lanemask_eq", "lanemask_lt", "lanemask_le",
                                      "lanemask_gt", "lanemask_ge"});
    return narrow && which >= 0 ? Binding{kPerLane[which], Flow::compute, axis} : Binding{};
}

constexpr Row kRows[] = {{"sreg", decode_sreg}};

}  // namespace

const Family kSpecialRegisterFamily = kRows;

}  // namespace sim
