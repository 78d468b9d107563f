#include "isa/matrix/fragment.h"

#include <algorithm>

#include "checks/describe.h"
#include "device.h"

namespace sim {

unsigned bits_of(Element element) {
    static constexpr unsigned kBits[] = {16, 16, 32, 32, 64, 32, 8, 8, 4, 4, 1};
    return kBits[static_cast<size_t>(element)];
}

std::optional<Element> take_element(Opcode& opcode) {
    const int element = opcode.take_one_of(
        {"f16", "bf16", "tf32", "f32", "f64", "s32", "s8", "u8", "s4", "u4", "b1"});
    return element < 0 ? std::nullopt : std::optional(static_cast<Element>(element));
}

int take_shape(Opcode& opcode) {
    return opcode.take_one_of({"m16n16k16", "m8n32k16", "m32n8k16", "m16n16k8", "m8n8k4", "m8n8k16",
                               "m8n8k32", "m8n8k128", "m16n8k4", "m16n8k8", "m16n8k16", "m16n8k32",
                               "m16n8k64", "m16n8k128", "m16n8k256"});
}

Shape shape_of(unsigned number) {
    static constexpr Shape kShapes[] = {{16, 16, 16}, {8, 32, 16},  {32, 8, 16}, {16, 16, 8},
                                        {8, 8, 4},    {8, 8, 16},   {8, 8, 32},  {8, 8, 128},
                                        {16, 8, 4},   {16, 8, 8},   {16, 8, 16}, {16, 8, 32},
                                        {16, 8, 64},  {16, 8, 128}, {16, 8, 256}};
    return kShapes[number];
}

void Matrix::taint(unsigned cell, uint32_t its_origin) {
    if (!tainted) {
        std::ranges::fill(undefined, false);
        tainted = true;
        origin = its_origin;
    }
    undefined[cell] = true;
}

Layout::Layout(Part part, Shape shape, Element element) {
    const unsigned bits = bits_of(element), k = bits < 8 ? shape.k * bits / 32 : shape.k;
    cell_bits = bits < 8 ? 32 : bits;
    rows = part == Part::b ? k : shape.m;
    columns = part == Part::a ? k : shape.n;
    run = part == Part::accumulator ? 2 : register_bits() / cell_bits;
    // Hardware computes the wide shape, m8n32, as the transpose of the tall one.
    const bool wide = shape.n == 32;
    by_columns = part == Part::b || (part == Part::accumulator && wide);
    depth_ = by_columns ? rows : columns;
    line_step_ = by_columns ? 1 : columns;
    depth_step_ = by_columns ? columns : 1;
    stacked_ = (by_columns ? wide : rows > 8) ? 2 : 1;
}

bool Layout::suits(std::span<const Operand> fragment) const {
    const unsigned size = rows * columns * register_bits() / 32;
    return size > 0 && size <= kMostElements && depth_ % (4 * run) == 0 && !fragment.empty() &&
           fragment.size() % registers() == 0 &&
           std::ranges::all_of(fragment, [&](auto& each) { return fits(each, register_bits()); });
}

unsigned Layout::first_cell(unsigned nth) const {
    const unsigned tile = nth / run, tiles_along = depth_ / (4 * run);
    const unsigned line = 8 * (tile % stacked_ + tile / stacked_ / tiles_along * stacked_);
    return line * line_step_ + (tile / stacked_ % tiles_along * 4 * run + nth % run) * depth_step_;
}

void Layout::gather(const Warp& warp, const Operand* fragment, Matrix& matrix) const {
    const unsigned packed = register_bits() / cell_bits, count = registers() * packed;
    PerLane<uint32_t> offsets;
    all_lanes([&](unsigned lane) { offsets[lane] = lane_offset(lane); });
    for (unsigned nth = 0; nth < count; ++nth) {
        const Operand& source = fragment[nth / packed];
        const unsigned first = first_cell(nth), shift = nth % packed * cell_bits;
        if (cell_bits == 64) {
            for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                std::memcpy(&matrix.cells[2 * (first + offsets[lane])],
                            &warp.row<uint64_t>(source)[lane], sizeof(uint64_t));
            }
        } else {
            const uint32_t *row = warp.row<uint32_t>(source), mask = ~0u >> (32 - cell_bits);
            for (unsigned lane = 0; lane < kWarpSize; ++lane)
                matrix.cells[first + offsets[lane]] = row[lane] >> shift & mask;
        }
        if (!warp.checked) continue;
        const Taint& taint = warp.taint(source);
        for (const unsigned lane : LanesOf{taint.undefined})
            matrix.taint(first + offsets[lane], taint.origin);
    }
}

void Layout::scatter(Warp& warp, std::span<const Operand> fragment, const Matrix& matrix) const {
    const unsigned packed = register_bits() / cell_bits, count = registers();
    PerLane<uint32_t> offsets;
    all_lanes([&](unsigned lane) { offsets[lane] = lane_offset(lane); });
    for (unsigned index = 0; index < fragment.size(); ++index) {
        const Operand& result = fragment[index];
        // A register that is only partly undefined counts as defined.
        LaneMask undefined = matrix.tainted ? kAllLanes : 0;
        for (unsigned part = 0; part < packed; ++part) {
            const unsigned first = first_cell(index % count * packed + part);
            if (cell_bits == 64) {
                for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                    std::memcpy(&warp.row<uint64_t>(result)[lane],
                                &matrix.cells[2 * (first + offsets[lane])], sizeof(uint64_t));
                }
            } else {
                uint32_t* row = warp.row<uint32_t>(result);
                const uint32_t *cells = matrix.cells + first, kept = part ? ~0u : 0;
                const unsigned shift = part * cell_bits;
                all_lanes([&](size_t lane) {
                    row[lane] = (row[lane] & kept) | cells[offsets[lane]] << shift;
                });
            }
            for (const unsigned lane : LanesOf{undefined}) {
                if (!matrix.undefined[first + offsets[lane]]) undefined &= ~kLaneBit[lane];
            }
        }
        if (warp.checked) warp.taint(result).assign({undefined, 0, matrix.origin}, kAllLanes);
    }
}

std::span<const Operand> group_at(const Instruction& instruction, unsigned position) {
    return std::ranges::equal_range(instruction.sources(), position, {}, &Operand::position);
}

void require_whole_warp(Warp& warp, const Instruction& instruction) {
    if (warp.lanes == kAllLanes) return;
    warp.fail(instruction, Outcome::trap,
              {FindingKind::barrier_divergence,
               "partial_warp",
               {{"thread", thread_name(warp, first_lane(warp.lanes))},
                {"lanes", std::popcount(warp.lanes)}}});
}

}  // namespace sim
