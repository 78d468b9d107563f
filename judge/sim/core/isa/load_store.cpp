// ld and st, in every space.

#include <algorithm>

#include "exec/frame.h"
#include "exec/grid.h"
#include "isa/fast_load_store.h"
#include "isa/lanewise.h"
#include "isa/memory_form.h"
#include "isa/table.h"
#include "observer.h"

namespace sim {
namespace {

constexpr unsigned kLongestVector = 4;

template <class T>
T read(const std::byte* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

// A register may be wider than the type, and is then filled by extension.
template <class T, class Value>
void produce_extended(Warp& warp, const Operand& result, Value value) {
    if (sizeof(T) < 8 && result.bits == 64) {
        produce(warp, result, [=](size_t lane) { return static_cast<uint64_t>(value(lane)); });
    } else {
        produce(warp, result, value);
    }
}

Access access_of(Warp& warp, const Instruction& instruction, uint32_t element_size,
                 unsigned elements) {
    const MemoryForm form = MemoryForm::of(instruction);
    Access access(warp, instruction, instruction.source(0), form.space, form.kind,
                  element_size * elements);
    access.element_size = element_size;
    if (form.in_frame) {
        const uint64_t start = warp.frame().call_area.address - kLocalBase;
        all_lanes([&](size_t lane) { access.addresses[lane] += start; });
    }
    return access;
}

template <class T>
void gather(Warp& warp, const Operand& result, const std::byte* data,
            const PerLane<uint32_t>& offsets) {
    produce_extended<T>(warp, result, [data, at = offsets.data()](size_t lane) {
        return read<T>(data + at[lane]);
    });
}

template <class T>
void load_values(Warp& warp, const Instruction& instruction) {
    const Access access = access_of(warp, instruction, sizeof(T), instruction.result_count);
    if (const LaneMask skipped = warp.lanes & ~access.lanes) {
        const Taint address = warp.taint(instruction.source(0));
        for (const Operand& result : instruction.results())
            warp.taint(result).assign(address, skipped);
    }
    for (Spans span(warp, access); span.next();) {
        warp.lanes = span.lanes;
        if (warp.checked) note_read(warp, access, span);
        uint32_t offset = 0;
        for (const Operand& result : instruction.results()) {
            gather<T>(warp, result, span.data + offset, span.offsets);
            if (warp.checked)
                warp.taint(result).assign(read_taint(warp, access, span, offset, sizeof(T)),
                                          span.lanes);
            offset += sizeof(T);
        }
    }
}

// nvcc widens three neighbouring loads to one of four. The extra bytes may be out of bounds or
// belong to another thread, so we touch only the bytes that the source code reads.
template <class T>
void load_used_bytes(Warp& warp, const Instruction& instruction) {
    const Access whole = access_of(warp, instruction, sizeof(T), instruction.result_count);
    if (whole.lanes != warp.lanes || (whole.lanes & lanes_where([&](size_t lane) {
                                          return (whole.addresses[lane] & (whole.size - 1)) != 0;
                                      }))) {
        return load_values<T>(warp, instruction);
    }
    if (warp.grid.observer) warp.grid.observer->access(warp.id(), whole);
    constexpr uint32_t kAllBytes = (1u << sizeof(T)) - 1;
    uint32_t used = *warp.row<uint32_t>(instruction.sources().back()), start = 0;
    Access part = whole;
    part.observed = true;
    for (const Operand& result : instruction.results()) {
        part.size = part.element_size = (used & kAllBytes) == kAllBytes ? sizeof(T) : 1;
        PerLane<T> values{};
        Taint taint{.undefined = used & kAllBytes ? kAllLanes : 0};
        for (uint32_t offset = 0; offset < sizeof(T); offset += part.size) {
            if (!(used >> offset & 1)) continue;
            all_lanes([&](size_t lane) {
                part.addresses[lane] = whole.addresses[lane] + start + offset;
            });
            std::byte bytes[sizeof values];
            Taint loaded;
            load(warp, part, bytes, &loaded);
            for (const unsigned lane : LanesOf{part.lanes}) {
                std::memcpy(reinterpret_cast<std::byte*>(&values[lane]) + offset,
                            bytes + lane * part.size, part.size);
            }
            taint = {taint.undefined & loaded.undefined, loaded.from_host, loaded.origin};
        }
        produce_extended<T>(warp, result, [&](size_t lane) { return values[lane]; });
        warp.taint(result).assign(taint, warp.lanes);
        used >>= sizeof(T);
        start += sizeof(T);
    }
}

// Every kernel starts with a few of these, so they skip the general path.
template <class T>
void load_parameter(Warp& warp, const Instruction& instruction) {
    const Region& parameters = warp.grid.parameters;
    uint64_t offset = *warp.row<uint64_t>(instruction.source(0)) - kParameterBase;
    if (offset >= parameters.size ||
        offset + instruction.result_count * sizeof(T) > parameters.size) {
        return load_values<T>(warp, instruction);
    }
    for (const Operand& result : instruction.results()) {
        const T value = read<T>(parameters.data + offset);
        produce_extended<T>(warp, result, [=](size_t) { return value; });
        if (warp.checked) warp.taint(result).assign({.from_host = kAllLanes}, warp.lanes);
        offset += sizeof(T);
    }
}

template <class T, unsigned kElements>
void store_values(Warp& warp, const Instruction& instruction) {
    const MemoryForm form = MemoryForm::of(instruction);
    if (form.releases && warp.checked) fence(warp, form.scope);
    alignas(64) T values[kWarpSize * kElements];
    Taint taints[kElements];
    for (unsigned index = 0; index < kElements; ++index) {
        const Operand& source = instruction.source(1 + index);
        const auto take = [&](const auto* row) {
            all_lanes(
                [&](size_t lane) { values[lane * kElements + index] = static_cast<T>(row[lane]); });
        };
        source.bits == 64 ? take(warp.row<uint64_t>(source)) : take(warp.row<T>(source));
        taints[index] = warp.taint(source);
    }
    store(warp, access_of(warp, instruction, sizeof(T), kElements), values, taints);
}

struct Shape {
    MemoryForm form;
    Type type;
    unsigned elements;
};

// `values` are the registers that it loads or stores. The type is `none` if they do not fit it.
Shape take_shape(Opcode& op, bool storing, std::span<const Operand> values) {
    MemoryForm form{.space = take_space(op)};
    if (op.take("frame")) form = {.space = Space::local, .in_frame = true};
    ignore_cache_hints(op);
    const bool is_volatile = op.take("volatile") || op.take("cv");
    if (form.take_order(op) || op.instruction.has(Trait::synchronizes)) {
        form.kind = storing ? AccessKind::atomic_write : AccessKind::atomic_read;
    } else if (is_volatile) {
        form.kind = storing ? AccessKind::volatile_write : AccessKind::volatile_read;
    } else {
        form.kind = storing ? AccessKind::write : AccessKind::read;
    }
    const unsigned elements = 1 << (op.take_one_of({"v2", "v4"}) + 1);
    const Type type = op.take_type();
    bool suits = bits_of(type) >= 8 && values.size() == elements &&
                 is_address_in(op.instruction.source(0), form.space);
    for (const Operand& value : values) suits &= fits(value, bits_of(type)) || value.bits == 64;
    return {form, suits ? type : Type::none, elements};
}

Type as_integer(Type type) {
    if (is_integer(type) && bits_of(type) < 64) return type;
    return bits_of(type) == 64   ? Type::u64
           : bits_of(type) == 32 ? Type::u32
           : bits_of(type) == 16 ? Type::u16
                                 : Type::none;
}

// An operand with a cache policy follows the others, and makes no difference here.
unsigned take_policy(Opcode& op) { return op.take("L2::cache_hint"); }

Binding decode_ld(Opcode& op) {
    const bool partly = op.take("partly");
    if (op.instruction.source_count() != 1 + take_policy(op) + partly) return {};
    const Shape shape = take_shape(op, false, op.instruction.results());
    const bool named_parameter =
        shape.form.space == Space::parameter && op.instruction.source(0).bank == Bank::constants;
    return for_type<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, uint64_t>(
        as_integer(shape.type), [&]<class T>(T) {
            if (partly) return Binding{load_used_bytes<T>, Flow::manual, shape.form.word()};
            return Binding{named_parameter ? load_parameter<T> : load_values<T>, Flow::manual,
                           shape.form.word(), Step::plain,
                           fast_load(op.instruction, shape.form, as_integer(shape.type))};
        });
}

Binding decode_st(Opcode& op) {
    const unsigned others = 1 + take_policy(op);
    if (op.instruction.result_count != 0 || op.instruction.source_count() <= others) return {};
    const Shape shape = take_shape(
        op, true, op.instruction.sources().subspan(1, op.instruction.source_count() - others));
    const auto bind = [&]<class T>(T) {
        const Handler run = shape.elements == 1   ? store_values<T, 1>
                            : shape.elements == 2 ? store_values<T, 2>
                                                  : store_values<T, kLongestVector>;
        return Binding{run, Flow::manual, shape.form.word(), Step::plain,
                       fast_store(op.instruction, shape.form, shape.type, shape.elements)};
    };
    if (bits_of(shape.type) == 8) return bind(uint8_t{});
    return bits_of(shape.type) == 16 ? bind(uint16_t{}) : for_width(shape.type, bind);
}

// The address of a place in the frame, for `mov` of a local array or of a function's parameter.
template <Region Frame::* kRegion>
void frame_address(Warp& warp, const Instruction& instruction) {
    const uint64_t address =
        (warp.frame().*kRegion).address - kLocalBase + *warp.row<uint64_t>(instruction.source(0));
    produce(warp, instruction.result(), [=](size_t) { return address; });
}

Binding decode_frame(Opcode& op) {
    if (!op.has_operands({64}, {64})) return {};
    if (op.take("local")) return {frame_address<&Frame::locals>};
    return op.take("param") ? Binding{frame_address<&Frame::call_area>} : Binding{};
}

constexpr Row kRows[] = {
    {"ld", decode_ld},
    {"ldu", decode_ld},
    {"st", decode_st},
    {"frame", decode_frame},
};

}  // namespace

const Family kLoadStoreFamily = kRows;

}  // namespace sim
