// The video instructions, on whole words or on two or four parts at once.
//
// The front end appends three sources: the selectors of the result and of the first two sources,
// such as `b3210`, each as text packed from the low byte up. See ptx/implicit.py.
#include <algorithm>

#include "isa/comparison.h"
#include "isa/scalar.h"
#include "isa/table.h"

namespace sim {
namespace {

enum class Operation : uint8_t {
    none,
    add,
    minimum,
    maximum,
    subtract,
    average,
    distance,
    shift_left,
    shift_right,
    compare
};

struct Video {
    Operation operation : 4;
    Operation then : 4;  // Combines the result with the third source.
    uint8_t parts : 3;
    uint8_t relations : 4;
    bool to_signed : 1, a_signed : 1, b_signed : 1, saturates : 1, clamps : 1, has_third : 1;
};

struct Selector {
    uint64_t text;

    unsigned bits() const { return !text ? 32 : (text & 0xFF) == 'h' ? 16 : 8; }
    unsigned length() const { return (std::bit_width(text >> 8) + 7) / 8; }
    // Digits are written from the highest part down.
    unsigned digit(unsigned part) const { return text ? text >> 8 * (length() - part) & 7 : 0; }
    bool names(unsigned part) const {
        for (unsigned index = 0; index < length(); ++index) {
            if (digit(index) == part) return true;
        }
        return !text;
    }
};

Integer apply(Video video, Operation operation, Integer a, Integer b) {
    const unsigned count = video.clamps ? std::min<uint32_t>(b, 32) : b & 31;
    switch (operation) {
        case Operation::add:
            return a + b;
        case Operation::minimum:
            return std::min(a, b);
        case Operation::maximum:
            return std::max(a, b);
        case Operation::subtract:
            return a - b;
        case Operation::average:
            return (a + b + (a + b >= 0)) >> 1;
        case Operation::distance:
            return a < b ? b - a : a - b;
        case Operation::shift_left:
            return a << count;
        case Operation::shift_right:
            return a >> count;
        case Operation::compare:
            return (video.relations & relation_of(a, b)) != 0;
        default:
            return a;
    }
}

uint64_t inserted(uint64_t word, unsigned part, unsigned bits, uint64_t value) {
    return (word & ~(low_bits(bits) << part * bits)) | (value & low_bits(bits)) << part * bits;
}

uint64_t on_word(Video video, const Sources& in) {
    const uint64_t* selectors = in.data() + 2 + video.has_third;
    const auto source = [&](unsigned index, bool is_signed) {
        const Selector part{selectors[1 + index]};
        return extended(in[index] >> part.digit(0) * part.bits() % 32, part.bits(), is_signed);
    };

    Integer value =
        apply(video, video.operation, source(0, video.a_signed), source(1, video.b_signed));
    if (video.saturates) value = clamped(value, 32, video.to_signed);
    return apply(video, video.then, value, extended(in[2], 32, video.to_signed));
}

uint64_t on_parts(Video video, const Sources& in) {
    const unsigned bits = 32 / video.parts;
    const uint64_t both = in[1] << 32 | static_cast<uint32_t>(in[0]);
    uint64_t result = in[2];
    for (unsigned part = 0; part < video.parts; ++part) {
        if (!Selector{in[3]}.names(part)) continue;
        const auto source = [&](unsigned index, bool is_signed) {
            const Selector chosen{in[4 + index]};
            const unsigned from = chosen.text ? chosen.digit(part) : index * video.parts + part;
            return extended(both >> from * bits % 64, bits, is_signed);
        };
        Integer value =
            apply(video, video.operation, source(0, video.a_signed), source(1, video.b_signed));
        if (video.saturates) value = clamped(value, bits, video.to_signed);
        result =
            video.then == Operation::add ? result + value : inserted(result, part, bits, value);
    }
    return result;
}

Binding bind_video(Opcode& op, Operation operation) {
    const auto take_sign = [&] { return op.take_one_of({"u32", "s32"}) == 1; };
    Video video{.operation = operation};
    video.parts = op.base().ends_with('2') ? 2 : op.base().ends_with('4') ? 4 : 1;
    video.to_signed = operation != Operation::compare && take_sign();
    video.a_signed = take_sign();
    video.b_signed = take_sign();
    if (operation == Operation::compare) video.relations = take_relations(op);
    video.saturates = op.take("sat");
    video.clamps = op.take_one_of({"wrap", "clamp"}) == 1;
    video.then = static_cast<Operation>(op.take_one_of({"add", "min", "max"}) + 1);
    video.has_third = op.has_operands({32}, {32, 32, 32, 64, 64, 64});
    if (video.parts > 1) return scalar<on_parts>(video.has_third, video);
    // Hopper differs from the manual when it saturates an unsigned sum, and when it merges the
    // outcome into a part of the third source. Those forms stay unsupported.
    if (operation == Operation::add && video.saturates && !video.to_signed) return {};
    if (video.then != Operation::none) return scalar<on_word>(video.has_third, video);
    return scalar<on_word>(op.has_operands({32}, {32, 32, 64, 64, 64}), video);
}

template <Operation kOperation>
Binding video(Opcode& op) {
    return bind_video(op, kOperation);
}

constexpr Row kRows[] = {
    {"vadd", video<Operation::add>},           {"vadd2", video<Operation::add>},
    {"vadd4", video<Operation::add>},          {"vsub", video<Operation::subtract>},
    {"vsub2", video<Operation::subtract>},     {"vsub4", video<Operation::subtract>},
    {"vmin", video<Operation::minimum>},       {"vmin2", video<Operation::minimum>},
    {"vmin4", video<Operation::minimum>},      {"vmax", video<Operation::maximum>},
    {"vmax2", video<Operation::maximum>},      {"vmax4", video<Operation::maximum>},
    {"vabsdiff", video<Operation::distance>},  {"vabsdiff2", video<Operation::distance>},
    {"vabsdiff4", video<Operation::distance>}, {"vset", video<Operation::compare>},
    {"vset2", video<Operation::compare>},      {"vset4", video<Operation::compare>},
    {"vavrg2", video<Operation::average>},     {"vavrg4", video<Operation::average>},
    {"vshl", video<Operation::shift_left>},    {"vshr", video<Operation::shift_right>},
};

}  // namespace

const Family kVideoFamily = kRows;

}  // namespace sim
