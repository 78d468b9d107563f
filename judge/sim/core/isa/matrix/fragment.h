// Matrices that a warp holds in its registers, a fragment to each lane.
#pragma once

#include <optional>

#include "exec/warp.h"
#include "isa/modifiers.h"
#include "isa/opcode.h"
#include "numerics/tensor.h"

namespace sim {

enum class Element : uint8_t { f16, bf16, tf32, f32, f64, s32, s8, u8, s4, u4, b1 };
enum class Part : uint8_t { a, b, accumulator };

unsigned bits_of(Element element);
inline bool is_integer(Element element) { return element >= Element::s32; }
std::optional<Element> take_element(Opcode& opcode);

// A shape's number, or -1.
int take_shape(Opcode& opcode);
Shape shape_of(unsigned number);

// A row-major matrix of cells. Elements of fewer than 8 bits lie in cells of 32, along k.
struct Matrix {
    uint32_t cells[kMostElements];  // A double takes two.
    // Which cells nothing wrote; `undefined` is valid only if `tainted` is true.
    bool tainted = false;
    bool undefined[kMostElements];
    uint32_t origin = 0;

    void taint(unsigned cell, uint32_t its_origin);
    bool is_undefined(unsigned cell) const { return tainted && undefined[cell]; }
};

// Which lane holds which cell. A matrix is cut into tiles of 8 lines, which are its rows or its
// columns. Each line of a tile is spread over 4 neighbouring lanes, and each lane holds consecutive
// cells.
class Layout {
  public:
    Layout(Part part, Shape shape, Element element);

    unsigned rows, columns, cell_bits;
    unsigned run;
    bool by_columns;

    unsigned registers() const { return rows * columns * cell_bits / register_bits() / kWarpSize; }
    unsigned register_bits() const { return cell_bits == 64 ? 64 : 32; }
    // Whether these are the registers of a fragment, or of several copies of one.
    bool suits(std::span<const Operand> fragment) const;

    void gather(const Warp& warp, const Operand* fragment, Matrix& matrix) const;
    void scatter(Warp& warp, std::span<const Operand> fragment, const Matrix& matrix) const;

  private:
    // The position in the matrix of lane 0's nth cell, and the distance from it to each lane's nth
    // cell.
    unsigned first_cell(unsigned nth) const;
    unsigned lane_offset(unsigned lane) const {
        return lane / 4 * line_step_ + lane % 4 * run * depth_step_;
    }

    unsigned depth_, line_step_, depth_step_;
    unsigned stacked_;  // How many tiles are taken across the lines before one along them.
};

// The sources that make up one comma-separated operand.
std::span<const Operand> group_at(const Instruction& instruction, unsigned position);

// Ends the launch unless all 32 lanes are present.
void require_whole_warp(Warp& warp, const Instruction& instruction);

}  // namespace sim
