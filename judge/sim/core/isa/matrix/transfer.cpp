// Moving fragments to and from memory: wmma.load, wmma.store, ldmatrix, and also movmatrix.
#include <algorithm>

#include "isa/lanewise.h"
#include "isa/matrix/fragment.h"
#include "isa/memory_form.h"
#include "isa/table.h"

namespace sim {
namespace {

constexpr unsigned kSegment = 16;  // The bytes of one line of a tile.

struct Transfer {
    Space space;
    Element element;
    Part part : 2;
    bool by_columns : 1;
    uint8_t shape;

    Layout layout() const { return Layout(part, shape_of(shape), element); }
};

// One access of a transfer: `access.size` bytes for each lane, which are `count` cells of the
// matrix, `step` apart, from `first[lane]` on.
struct Pieces {
    Access access;
    PerLane<uint32_t> first;
    unsigned count, step;

    // Calls `visit(lane, nth, the cell's number)` for them all.
    template <class Visit>
    void each(Visit visit) const {
        for (const unsigned lane : LanesOf{access.lanes}) {
            for (unsigned nth = 0; nth < count; ++nth) visit(lane, nth, first[lane] + nth * step);
        }
    }
};

// The size of the accesses that hardware makes, which is also the alignment that it requires.
// CUDA's guide demands more, but a kernel that runs on the GPU should not be refused.
unsigned access_size(const Transfer& transfer, const Layout& layout) {
    const unsigned cell_bytes = layout.cell_bits / 8;
    const bool runs_are_contiguous = transfer.by_columns == layout.by_columns;
    if (!runs_are_contiguous && cell_bytes != 2) return cell_bytes;
    const bool as_ldmatrix =
        transfer.space == Space::shared && transfer.part != Part::accumulator && cell_bytes <= 2;
    return as_ldmatrix ? kSegment : std::min(layout.run * cell_bytes, 8u);
}

// Covers the matrix tile by tile, as hardware does, so that the counts of banks and sectors are the
// same.
template <class Move>
void for_each_access(Warp& warp, const Instruction& instruction, AccessKind kind, Move move) {
    const auto transfer = form_of<Transfer>(instruction.modifiers);
    const Layout layout = transfer.layout();
    const unsigned lines = transfer.by_columns ? layout.columns : layout.rows;
    const unsigned cell_bytes = layout.cell_bits / 8;
    const unsigned length = layout.rows * layout.columns / lines * cell_bytes;
    const std::span<const Operand> stride = group_at(instruction, 2);

    Access whole(warp, instruction, instruction.source(0), transfer.space, kind, cell_bytes);
    whole.size = access_size(transfer, layout);
    Pieces pieces{whole, {}, whole.size / cell_bytes, transfer.by_columns ? layout.columns : 1};
    const unsigned line_step = transfer.by_columns ? 1 : layout.columns;
    const unsigned segment = std::min(length, kSegment), total = lines * length / whole.size;
    // All of these are powers of two.
    const unsigned to_segment = std::countr_zero(segment / whole.size);
    const unsigned to_tile = to_segment + std::countr_zero(lines);
    for (unsigned start = 0; start < total; start += kWarpSize) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            const unsigned piece = start + lane, line = piece >> to_segment & (lines - 1);
            const unsigned offset =
                (piece >> to_tile) * segment + (piece * whole.size & (segment - 1));
            const int64_t elements = stride.empty() ? 0 : Values<int32_t>(warp, stride[0])[lane];
            const int64_t pitch =
                stride.empty() ? length : elements * bits_of(transfer.element) / 8;
            pieces.access.addresses[lane] = whole.addresses[lane] + line * pitch + offset;
            pieces.first[lane] =
                line * line_step + (offset >> std::countr_zero(cell_bytes)) * pieces.step;
        }
        pieces.access.lanes = whole.lanes & kAllLanes >> (kWarpSize - std::min(total, kWarpSize));
        move(pieces);
    }
    // No lane continues until every lane has made its accesses.
    if (warp.checked) sync_lanes(warp, kAllLanes);
}

template <class Cell>
void load_fragment(Warp& warp, const Instruction& instruction) {
    require_whole_warp(warp, instruction);
    Matrix matrix{.cells = {}};
    auto* cells = reinterpret_cast<WordOf<Cell>*>(matrix.cells);
    for_each_access(warp, instruction, AccessKind::read, [&](const Pieces& pieces) {
        Cell values[kWarpSize * kSegment / sizeof(Cell)];
        Taint taints[kSegment];
        load(warp, pieces.access, values, taints);
        pieces.each([&](unsigned lane, unsigned nth, unsigned cell) {
            cells[cell] = values[lane * pieces.count + nth];
            if (has_lane(taints[nth].undefined, lane)) matrix.taint(cell, taints[nth].origin);
        });
    });
    form_of<Transfer>(instruction.modifiers).layout().scatter(warp, instruction.results(), matrix);
}

template <class Cell>
void store_fragment(Warp& warp, const Instruction& instruction) {
    require_whole_warp(warp, instruction);
    Matrix matrix;
    const auto* cells = reinterpret_cast<WordOf<Cell>*>(matrix.cells);
    form_of<Transfer>(instruction.modifiers).layout().gather(warp, &instruction.source(1), matrix);
    for_each_access(warp, instruction, AccessKind::write, [&](const Pieces& pieces) {
        Cell values[kWarpSize * kSegment / sizeof(Cell)];
        Taint taints[kSegment];
        pieces.each([&](unsigned lane, unsigned nth, unsigned cell) {
            values[lane * pieces.count + nth] = cells[cell];
            if (matrix.is_undefined(cell))
                taints[nth].assign({kAllLanes, 0, matrix.origin}, kLaneBit[lane]);
        });
        store(warp, pieces.access, values, taints);
    });
}

// wmma.load fragment, [address]{, stride}    wmma.store [address], fragment{, stride}
Binding decode_wmma(Opcode& op) {
    const int storing = op.take_one_of({"load", "store"}),
              part = op.take_one_of({"a", "b", "c", "d"});
    const int shape = take_shape(op), by_columns = op.take_one_of({"row", "col"});
    const auto element = take_element(op);
    const Instruction& instruction = op.instruction;
    if (std::min({storing, part, shape, by_columns}) < 0 || !element || !instruction.source_count())
        return {};
    op.ignore({"sync", "aligned"});
    const Transfer transfer{take_space(op), *element, static_cast<Part>(std::min(part, 2)),
                            by_columns == 1, static_cast<uint8_t>(shape)};
    const Layout layout = transfer.layout();
    if (!layout.suits(storing ? group_at(instruction, 1) : instruction.results()) ||
        !is_address_in(instruction.source(0), transfer.space) ||
        instruction.source(0).position == storing ||
        !std::ranges::all_of(group_at(instruction, 2), [](auto& each) { return fits(each, 32); })) {
        return {};
    }
    static constexpr Handler kHandlers[][4] = {
        {load_fragment<uint8_t>, load_fragment<uint16_t>, load_fragment<uint32_t>,
         load_fragment<uint64_t>},
        {nullptr, store_fragment<uint16_t>, store_fragment<uint32_t>, store_fragment<uint64_t>}};
    return {kHandlers[storing][std::countr_zero(layout.cell_bits / 8)], Flow::manual,
            modifiers_of(transfer), Step::whole_warp};
}

// 8 x 8 tiles of 16-bit cells, and for each column the rows in which it is undefined.
struct Tiles {
    uint16_t cells[kWarpSize][8];
    Taint columns[8];
};

// Lane 4r + c gets cells 2c and 2c + 1 of row r, or of column r.
void deal(Warp& warp, const Operand& result, const Tiles& tiles, unsigned tile, bool transposed) {
    Taint taint;
    uint32_t* out = warp.row<uint32_t>(result);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const unsigned line = lane / 4, along = lane % 4 * 2;
        const unsigned row = 8 * tile + (transposed ? along : line), next_row = row + transposed;
        const unsigned column = transposed ? line : along, next_column = column + !transposed;
        out[lane] = tiles.cells[row][column] | tiles.cells[next_row][next_column] << 16;
        if (has_lane(tiles.columns[column].undefined, row) &&
            has_lane(tiles.columns[next_column].undefined, next_row)) {
            taint.assign({kAllLanes, 0, tiles.columns[column].origin}, kLaneBit[lane]);
        }
    }
    if (warp.checked) warp.taint(result).assign(taint, kAllLanes);
}

struct TileLoad {
    Space space;
    bool transposed;
};

// Eight lanes give the addresses of each tile's rows. The other lanes' addresses are not used.
void load_tiles(Warp& warp, const Instruction& instruction) {
    require_whole_warp(warp, instruction);
    const auto [space, transposed] = form_of<TileLoad>(instruction.modifiers);
    warp.lanes = kAllLanes >> (kWarpSize - 8 * instruction.result_count);
    Access access(warp, instruction, instruction.source(0), space, AccessKind::read, kSegment);
    access.element_size = sizeof(uint16_t);
    warp.lanes = kAllLanes;
    Tiles tiles{};
    load(warp, access, tiles.cells, tiles.columns);
    for (unsigned tile = 0; tile < instruction.result_count; ++tile)
        deal(warp, instruction.result(tile), tiles, tile, transposed);
    if (warp.checked) sync_lanes(warp, kAllLanes);
}

void transpose(Warp& warp, const Instruction& instruction) {
    require_whole_warp(warp, instruction);
    Tiles tiles{};
    std::memcpy(tiles.cells, warp.row<uint32_t>(instruction.source(0)), kRowBytes);
    const Taint source = warp.checked ? warp.taint(instruction.source(0)) : Taint{};
    for (const unsigned lane : LanesOf{source.undefined}) {
        for (const unsigned column : {lane % 4 * 2, lane % 4 * 2 + 1})
            tiles.columns[column].assign({kAllLanes, 0, source.origin}, kLaneBit[lane / 4]);
    }
    deal(warp, instruction.result(), tiles, 0, true);
}

bool take_tile_shape(Opcode& op) {
    return op.take("sync") && op.take("aligned") && op.take("m8n8") && op.take("b16");
}

Binding decode_ldmatrix(Opcode& op) {
    const TileLoad form{take_space(op), op.take("trans")};
    const int count = op.take_one_of({"", "x1", "x2", "", "x4"});
    const Instruction& instruction = op.instruction;
    const bool suits =
        take_tile_shape(op) && count > 0 && instruction.result_count == count &&
        instruction.source_count() == 1 && is_address_in(instruction.source(0), form.space) &&
        std::ranges::all_of(instruction.results(), [](auto& each) { return fits(each, 32); });
    return {suits ? load_tiles : nullptr, Flow::manual, modifiers_of(form), Step::whole_warp};
}

Binding decode_movmatrix(Opcode& op) {
    const bool suits = take_tile_shape(op) && op.take("trans") && op.has_operands({32}, {32});
    return {suits ? transpose : nullptr, Flow::manual, 0, Step::whole_warp};
}

constexpr Row kRows[] = {
    {"wmma", decode_wmma}, {"ldmatrix", decode_ldmatrix}, {"movmatrix", decode_movmatrix}};

}  // namespace

const Family kMatrixTransferFamily = kRows;

}  // namespace sim
