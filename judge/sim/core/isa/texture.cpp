// tex.{1d,2d,3d,a1d,a2d}.v4 results, [texture, {layer, coordinates}]
#include <cstring>

#include "checks/describe.h"
#include "exec/grid.h"
#include "isa/table.h"

namespace sim {
namespace {

struct FetchForm {
    uint8_t dimensions;
    bool is_layered, by_index;
    uint8_t unused = 0;
};

const Texture& texture_of(Warp& warp, const Instruction& instruction, uint64_t handle,
                          unsigned lane) {
    const FetchForm form = std::bit_cast<FetchForm>(instruction.modifiers);
    const auto found = warp.grid.machine.textures.find(handle);
    Finding finding{
        FindingKind::out_of_bounds, "no_texture", {{"thread", thread_name(warp, lane)}}};
    if (found != warp.grid.machine.textures.end()) {
        const Texture& texture = found->second;
        const bool suits = form.by_index == texture.is_linear_memory;
        if (suits && texture.gpu == warp.grid.launch.gpu) return texture;
        finding.variant = suits ? "texture" : "texture_kind";
        finding.kind = suits ? FindingKind::wrong_device : FindingKind::unsupported;
        finding.parameters.insert(finding.parameters.end(),
                                  {{"gpu", warp.grid.launch.gpu}, {"owner", texture.gpu}});
    }
    warp.fail(
        instruction,
        finding.kind == FindingKind::unsupported ? Outcome::unsupported : Outcome::illegal_address,
        finding);
}

Taps taps_for(Warp& warp, const Instruction& instruction, const Texture& texture, unsigned lane) {
    const FetchForm form = std::bit_cast<FetchForm>(instruction.modifiers);
    const auto word = [&](unsigned index) {
        return warp.row<uint32_t>(instruction.source(1 + index))[lane];
    };
    if (form.by_index) return taps_of_element(texture, word(0));
    std::array<float, 3> coordinates = {};
    for (unsigned axis = 0; axis < form.dimensions; ++axis)
        coordinates[axis] = std::bit_cast<float>(word(form.is_layered + axis));
    return taps_at(texture, coordinates, form.is_layered ? word(0) : 0);
}

// For `warp.lanes`, which all name the same texture.
void fetch_from(Warp& warp, const Instruction& instruction, const Texture& texture) {
    static thread_local PerLane<Taps> taps;
    for (const unsigned lane : LanesOf{warp.lanes})
        taps[lane] = taps_for(warp, instruction, texture, lane);
    Taint taint;
    if (warp.checked)
        for (const Operand& source : instruction.sources())
            taint = joined(taint, warp.taint(source));
    const uint32_t size = texture.texel_bytes();
    for (size_t corner = 0; corner < Taps().size(); ++corner) {
        Access access(warp, instruction, instruction.source(0), Space::global, AccessKind::read,
                      size);
        for (const unsigned lane : LanesOf{warp.lanes}) {
            const Tap& tap = taps[lane][corner];
            access.addresses[lane] = tap.address;
            if (!tap.is_used || tap.is_border) access.lanes &= ~kLaneBit[lane];
        }
        if (!access.lanes) continue;
        std::byte bytes[kWarpSize * sizeof(Tap::bytes)];
        Taint loaded;
        load(warp, access, bytes, &loaded);
        taint = joined(taint, loaded);
        for (const unsigned lane : LanesOf{access.lanes})
            std::memcpy(taps[lane][corner].bytes.data(), bytes + lane * size, size);
    }
    PerLane<uint32_t> results[4] = {};
    for (const unsigned lane : LanesOf{warp.lanes}) {
        const std::array<uint32_t, 4> channels = blend_taps(texture, taps[lane]);
        for (unsigned channel = 0; channel < 4; ++channel)
            results[channel][lane] = channels[channel];
    }
    for (unsigned channel = 0; channel < 4; ++channel) {
        warp.write(instruction.result(channel), results[channel]);
        if (warp.checked) warp.taint(instruction.result(channel)).assign(taint, warp.lanes);
    }
}

void fetch(Warp& warp, const Instruction& instruction) {
    const LaneMask all = warp.lanes;
    const uint64_t* handles = warp.row<uint64_t>(instruction.source(0));
    for (LaneMask rest = all; rest; rest &= ~warp.lanes) {
        const uint64_t handle = handles[first_lane(rest)];
        warp.lanes = rest & lanes_where([&](size_t lane) { return handles[lane] == handle; });
        fetch_from(warp, instruction, texture_of(warp, instruction, handle, first_lane(rest)));
    }
    warp.lanes = all;
}

Binding decode_fetch(Opcode& op) {
    constexpr FetchForm kForms[] = {{1, false}, {2, false}, {3, false}, {1, true}, {2, true}};
    const int geometry = op.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
    if (geometry < 0 || !op.take("v4") || bits_of(op.take_type()) != 32) return {};
    FetchForm form = kForms[geometry];
    form.by_index = op.take_type() == Type::s32;
    const unsigned coordinates = std::bit_ceil(unsigned(form.dimensions + form.is_layered));
    const bool suits = coordinates == 1   ? op.has_operands({32, 32, 32, 32}, {64, 32})
                       : coordinates == 2 ? op.has_operands({32, 32, 32, 32}, {64, 32, 32})
                                          : op.has_operands({32, 32, 32, 32}, {64, 32, 32, 32, 32});
    if (!suits || (form.by_index && geometry != 0)) return {};
    return {fetch, Flow::manual, std::bit_cast<uint32_t>(form)};
}

constexpr Row kRows[] = {{"tex", decode_fetch}};

}  // namespace

const Family kTextureFamily = kRows;

}  // namespace sim
