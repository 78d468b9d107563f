// mma and wmma.mma: d = a * b + c on fragments.
#include <algorithm>

#include "isa/float_form.h"
#include "isa/matrix/fragment.h"
#include "isa/table.h"

namespace sim {
namespace {

struct Product {
    Element a : 4, b : 4, c : 4, d : 4;
    uint8_t shape : 4;
    Rounding rounding : 2;  // Of doubles.
    bool saturates : 1;     // Integers.
    bool exclusive : 1;     // Single bits: xor in place of and.
    bool is_wmma : 1;
    bool a_by_columns : 1, b_by_rows : 1;  // These matter only to the quadrant form.
};

Format format_of(Element element) {
    if (element == Element::tf32) return kTensorFloat;
    return element == Element::f16 ? kHalf : element == Element::bf16 ? kBrain : kSingle;
}

uint32_t converted(uint32_t bits, Element to, Element from) {
    if (to == from) return bits;
    return to == Element::f16 ? Half::from_float(as_float(bits))
                              : bits_of(canonical(Half::to_float(bits)));
}

void multiply_floats(Product product, Shape shape, Matrix& a, Matrix& b, Matrix& sums) {
    if (product.a == Element::tf32) {
        for (int at = 0; at < shape.m * shape.k; ++at) a.cells[at] >>= 13;
        for (int at = 0; at < shape.k * shape.n; ++at) b.cells[at] >>= 13;
    }
    const Element working = product.c == product.d ? product.c : Element::f32;
    const std::span cells(sums.cells, shape.m * shape.n);
    for (uint32_t& cell : cells) cell = converted(cell, working, product.c);
    const int step = product.is_wmma && product.a == Element::tf32 ? 4 : 16;
    accumulate_products(shape, step, format_of(product.a), a.cells, b.cells, format_of(working),
                        sums.cells);
    for (uint32_t& cell : cells) cell = converted(cell, product.d, working);
}

void multiply_doubles(Product product, Shape shape, Matrix& a, Matrix& b, Matrix& sums) {
    const auto at = [](const Matrix& matrix, int cell) {
        return as_double(matrix.cells[2 * cell] | uint64_t{matrix.cells[2 * cell + 1]} << 32);
    };
    const HostRounding mode(product.rounding);
    for (int cell = 0; cell < shape.m * shape.n; ++cell) {
        volatile double sum = at(sums, cell);
        for (int i = 0; i < shape.k; ++i) {
            const double x = at(a, cell / shape.n * shape.k + i);
            const double y = at(b, i * shape.n + cell % shape.n), next = std::fma(x, y, sum);
            sum = next != next ? first_nan(y, +sum, x) : next;
        }
        sums.cells[2 * cell] = bits_of(sum);
        sums.cells[2 * cell + 1] = bits_of(sum) >> 32;
    }
}

// `shape.k` counts cells, each of which holds one byte or a word of narrower elements.
void multiply_integers(Product product, Shape shape, Matrix& a, Matrix& b, Matrix& sums) {
    const unsigned bits = bits_of(product.a), cell_bits = bits == 8 ? 8 : 32;
    const auto sign_of = [&](Element element) {
        return element == Element::s8 || element == Element::s4 ? 1 << (bits - 1) : 0;
    };
    const int32_t mask = (1 << bits) - 1, a_sign = sign_of(product.a), b_sign = sign_of(product.b);
    for (int row = 0; row < shape.m; ++row) {
        int32_t dots[kMostLines] = {};
        for (int i = 0; i < shape.k; ++i) {
            const uint32_t x = a.cells[row * shape.k + i], *ys = b.cells + i * shape.n;
            for (int j = 0; bits == 1 && j < shape.n; ++j)
                dots[j] += std::popcount(product.exclusive ? x ^ ys[j] : x & ys[j]);
            for (unsigned shift = 0; bits > 1 && shift < cell_bits; shift += bits) {
                const int32_t factor = ((x >> shift & mask) ^ a_sign) - a_sign;
#pragma omp simd
                for (int j = 0; j < shape.n; ++j)
                    dots[j] += factor * (((ys[j] >> shift & mask) ^ b_sign) - b_sign);
            }
        }
        for (int j = 0; j < shape.n; ++j) {
            uint32_t& cell = sums.cells[row * shape.n + j];
            const int64_t sum = int64_t{static_cast<int32_t>(cell)} + dots[j];
            cell = product.saturates ? std::clamp<int64_t>(sum, INT32_MIN, INT32_MAX) : sum;
        }
    }
}

// Zero times an undefined integer is defined. Zero times an undefined float is not: it may be a
// NaN.
void spread_taint(bool integers, Shape shape, const Matrix& a, const Matrix& b, Matrix& sums) {
    for (int cell = 0; cell < shape.m * shape.n; ++cell) {
        for (int i = 0; i < shape.k; ++i) {
            const int x = cell / shape.n * shape.k + i, y = i * shape.n + cell % shape.n;
            if (a.is_undefined(x) && !(integers && b.cells[y] == 0)) sums.taint(cell, a.origin);
            if (b.is_undefined(y) && !(integers && a.cells[x] == 0)) sums.taint(cell, b.origin);
        }
    }
}

void multiply(Warp& warp, const Instruction& instruction) {
    require_whole_warp(warp, instruction);
    const auto product = form_of<Product>(instruction.modifiers);
    const Shape whole = shape_of(product.shape);
    const Layout left(Part::a, whole, product.a);
    const Shape shape{whole.m, whole.n, static_cast<int>(left.columns)};
    Matrix a, b, sums;
    left.gather(warp, group_at(instruction, 1).data(), a);
    Layout(Part::b, whole, product.b).gather(warp, group_at(instruction, 2).data(), b);
    Layout(Part::accumulator, whole, product.c).gather(warp, group_at(instruction, 3).data(), sums);
    if (a.tainted || b.tainted) spread_taint(is_integer(product.a), shape, a, b, sums);
    (is_integer(product.a)       ? multiply_integers
     : product.a == Element::f64 ? multiply_doubles
                                 : multiply_floats)(product, shape, a, b, sums);
    Layout(Part::accumulator, whole, product.d).scatter(warp, instruction.results(), sums);
}

// Volta's m8n8k4 on halves: lanes 4q to 4q + 3 and 4q + 16 to 4q + 19 compute product q. Later
// GPUs compute it with ordinary multiply-adds.
void multiply_quadrants(Warp& warp, const Instruction& instruction) {
    require_whole_warp(warp, instruction);
    const auto product = form_of<Product>(instruction.modifiers);
    const auto value = [&](unsigned position, Element element, unsigned lane, unsigned nth) {
        const unsigned halves = element == Element::f16;
        const uint32_t word =
            warp.row<uint32_t>(group_at(instruction, position)[nth >> halves])[lane];
        return halves ? Half::to_float(word >> nth % 2 * 16) : as_float(word);
    };
    PerLane<uint32_t> results[8] = {};
    for (unsigned at = 0; at < 4 * 8 * 8; ++at) {
        const unsigned first = at / 64 * 4, row = at / 8 % 8, column = at % 8;
        const auto factor = [&](unsigned position, bool across, unsigned line, unsigned i) {
            const unsigned lane = first + line / 4 * 16 + (across ? i : line % 4);
            return value(position, Element::f16, lane, across ? line % 4 : i);
        };
        const auto place = [&](Element element) -> std::pair<unsigned, unsigned> {
            const unsigned lane = first + row / 4 * 16;
            if (element == Element::f16) return {lane + row % 4, column};
            return {lane + (row & 1) + (column & 2), (column & 5) + (row & 2)};
        };
        float sum = -0.0f;
        for (unsigned i = 0; i < 4; ++i) {
            sum = std::fma(factor(1, product.a_by_columns, row, i),
                           factor(2, product.b_by_rows, column, i), sum);
        }
        sum += value(3, product.c, place(product.c).first, place(product.c).second);
        const auto [lane, nth] = place(product.d);
        const unsigned halves = product.d == Element::f16;
        results[nth >> halves][lane] |=
            halves ? Half::from_float(sum) << nth % 2 * 16 : bits_of(canonical(sum));
    }
    for (unsigned index = 0; index < instruction.result_count; ++index)
        warp.write(instruction.result(index), results[index]);
}

// mma names the types of d, a, b and c, and so does wmma.mma unless a and b are halves.
bool take_elements(Opcode& op, Product& product) {
    const auto d = take_element(op), a = take_element(op), b = take_element(op);
    const auto c = b ? take_element(op) : a;
    if (!d || !c) return false;
    product.a = b ? *a : Element::f16;
    product.b = b ? *b : Element::f16;
    product.c = *c;
    product.d = *d;
    const auto sums = [&](Element element) {
        if (product.a == Element::f64) return element == Element::f64;
        if (is_integer(product.a)) return element == Element::s32;
        return element == Element::f32 || element == Element::f16;
    };
    return bits_of(product.a) == bits_of(product.b) && product.a != Element::f32 &&
           product.a != Element::s32 && sums(*c) && sums(*d);
}

Binding bind_quadrants(const Opcode& op, Product product) {
    const Instruction& instruction = op.instruction;
    const bool suits =
        group_at(instruction, 1).size() == 2 && group_at(instruction, 2).size() == 2 &&
        group_at(instruction, 3).size() == bits_of(product.c) / 4 &&
        instruction.result_count == bits_of(product.d) / 4 &&
        std::all_of(instruction.operands, instruction.operands + instruction.operand_count,
                    [](const Operand& operand) { return fits(operand, 32); });
    return {suits ? multiply_quadrants : nullptr, Flow::defined, modifiers_of(product),
            Step::whole_warp};
}

Binding decode_product(Opcode& op) {
    Product product{.is_wmma = op.base() == "wmma"};
    const int number = take_shape(op);
    if (number < 0 || !take_elements(op, product) || product.is_wmma != op.take("mma")) return {};
    op.ignore({"sync", "aligned", "popc"});
    product.shape = number;
    product.a_by_columns = op.take_one_of({"row", "col"}) == 1;
    product.b_by_rows = op.take_one_of({"row", "col"}) == 0;
    product.exclusive = op.take_one_of({"and", "xor"}) == 1;
    product.saturates = is_integer(product.a) && op.take("satfinite");
    product.rounding = take_float_form(op, {"rounding"}).rounding;

    const Shape shape = shape_of(number);
    if (shape.k == 4 && product.a == Element::f16) return bind_quadrants(op, product);
    const Instruction& instruction = op.instruction;
    const bool suits =
        Layout(Part::a, shape, product.a).suits(group_at(instruction, 1)) &&
        Layout(Part::b, shape, product.b).suits(group_at(instruction, 2)) &&
        Layout(Part::accumulator, shape, product.c).suits(group_at(instruction, 3)) &&
        Layout(Part::accumulator, shape, product.d).suits(instruction.results());
    return {suits ? multiply : nullptr, Flow::manual, modifiers_of(product), Step::whole_warp};
}

constexpr Row kRows[] = {{"mma", decode_product}, {"wmma", decode_product}};

}  // namespace

const Family kMatrixMultiplyFamily = kRows;

}  // namespace sim
