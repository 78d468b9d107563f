#include "libraries/collectives.h"

#include <algorithm>
#include <cstring>

#include "memory/operands.h"
#include "numerics/formats.h"

namespace sim::libraries {
namespace {

// A 16-bit float, with its arithmetic done in float.
template <class Format>
struct Narrow {
    uint16_t bits;

    Narrow(float value) : bits(Format::from_float(value)) {}
    operator float() const { return Format::to_float(bits); }
};

template <class T>
T combined(ncclRedOp_t reduction, T a, T b) {
    if (reduction == ncclMax) return std::max(a, b);
    if (reduction == ncclMin) return std::min(a, b);
    if constexpr (std::is_integral_v<T>) {  // These wrap around.
        return reduction == ncclProd ? uint64_t(a) * uint64_t(b) : uint64_t(a) + uint64_t(b);
    } else {
        return reduction == ncclProd ? a * b : a + b;
    }
}

// In the order of the ranks.
template <class T>
void reduce_as(std::byte* into, const std::vector<const std::byte*>& inputs, uint64_t count,
               ncclRedOp_t reduction) {
    for (uint64_t index = 0; index < count; ++index) {
        T total = reinterpret_cast<const T*>(inputs[0])[index];
        for (size_t rank = 1; rank < inputs.size(); ++rank)
            total = combined(reduction, total, reinterpret_cast<const T*>(inputs[rank])[index]);
        reinterpret_cast<T*>(into)[index] =
            reduction == ncclAvg ? T(total / T(inputs.size())) : total;
    }
}

// By ncclDataType_t.
constexpr struct {
    uint64_t size;
    decltype(&reduce_as<int>) reduce;
} kTypes[] = {
    {1, reduce_as<int8_t>},        {1, reduce_as<uint8_t>}, {4, reduce_as<int32_t>},
    {4, reduce_as<uint32_t>},      {8, reduce_as<int64_t>}, {8, reduce_as<uint64_t>},
    {2, reduce_as<Narrow<Half>>},  {4, reduce_as<float>},   {8, reduce_as<double>},
    {2, reduce_as<Narrow<Brain>>},
};

LibraryArray sent(const Contribution& part, uint64_t count) {
    return {"sendbuff", part.gpu, part.from, size_of(part.type), count};
}

LibraryArray received(const Contribution& part, uint64_t count) {
    return {"recvbuff", part.gpu, part.to, size_of(part.type), count};
}

void run_reduction(Operands& operands, const std::vector<Contribution>& parts) {
    const Contribution& first = parts[0];
    const bool scatters = first.pattern == Pattern::reduce_scatter;
    const uint64_t whole = first.count * (scatters ? parts.size() : 1), size = size_of(first.type);
    std::vector<const std::byte*> inputs;
    // Buffers are often padded to a multiple of the ranks, with nothing written there.
    for (const Contribution& part : parts)
        inputs.push_back(operands.read(sent(part, whole), false));
    std::vector<std::byte> totals(whole * size);
    kTypes[first.type].reduce(totals.data(), inputs, whole, first.reduction);
    for (size_t rank = 0; rank < parts.size(); ++rank) {
        if (first.pattern == Pattern::reduce && int(rank) != first.partner) continue;
        const std::byte* share = totals.data() + (scatters ? rank * first.count * size : 0);
        std::memcpy(operands.write(received(parts[rank], first.count)), share, first.count * size);
    }
}

void run_all_gather(Operands& operands, const std::vector<Contribution>& parts) {
    const uint64_t count = parts[0].count;
    for (const Contribution& receiver : parts) {
        operands.check_extent(received(receiver, count * parts.size()), true);
        LibraryArray place = received(receiver, count);
        for (const Contribution& sender : parts) {
            operands.copy(place, sent(sender, count));
            place.address += count * place.element_size;
        }
    }
}

void run_collective(Operands& operands, const std::vector<Contribution>& parts) {
    const Contribution& first = parts[0];
    if (!first.count) return;
    switch (first.pattern) {
        case Pattern::send:
            return operands.copy(received(parts[1], first.count), sent(first, first.count));
        case Pattern::broadcast:
            for (const Contribution& part : parts)
                operands.copy(received(part, first.count), sent(parts[first.partner], first.count));
            return;
        case Pattern::all_gather:
            return run_all_gather(operands, parts);
        default:
            return run_reduction(operands, parts);
    }
}

// What the busiest link of a ring carries.
uint64_t link_bytes(const std::vector<Contribution>& parts) {
    const uint64_t bytes = parts[0].count * size_of(parts[0].type), others = parts.size() - 1;
    switch (parts[0].pattern) {
        case Pattern::all_reduce:
            return 2 * bytes * others / parts.size();
        case Pattern::reduce_scatter:
        case Pattern::all_gather:
            return bytes * others;
        default:
            return others ? bytes : 0;
    }
}

}  // namespace

uint64_t size_of(ncclDataType_t type) { return kTypes[type].size; }

runtime::LibraryWork collective_work(std::vector<Contribution> parts, runtime::CallSite site) {
    const auto compute = [parts](Operands& operands) { run_collective(operands, parts); };
    return {compute, {"link", link_bytes(parts)}, parts[0].api, site};
}

}  // namespace sim::libraries
