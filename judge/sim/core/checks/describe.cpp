#include "checks/describe.h"

#include "exec/grid.h"
#include "text.h"

namespace sim {
namespace {

std::string coordinates(Dim3 shape, uint64_t index) {
    const uint64_t x = index % shape.x, y = index / shape.x % shape.y,
                   z = index / shape.x / shape.y;
    if (shape.z > 1) return text({"(", x, ", ", y, ", ", z, ")"});
    return shape.y > 1 ? text({"(", x, ", ", y, ")"}) : text({x});
}

const char* region_key(const Region& region) {
    if (region.space == Space::shared) return region.name.empty() ? "dynamic_shared" : "shared";
    if (region.space == Space::local) return "local";
    if (region.space == Space::parameter) return "parameters";
    if (!region.name.empty()) return "named";
    if (region.kind == MemoryKind::pinned) return "pinned";
    if (region.kind == MemoryKind::managed) return "managed";
    return region.kind == MemoryKind::heap ? "heap" : "device";
}

}  // namespace

Value thread_name(Dim3 grid, Dim3 block, uint64_t block_index, unsigned thread_index) {
    return phrase(
        "sim_place", "thread",
        {{"thread", coordinates(block, thread_index)}, {"block", coordinates(grid, block_index)}});
}

Value thread_name(const Warp& warp, unsigned lane) {
    const Launch& launch = warp.grid.launch;
    return thread_name(launch.grid, launch.block, warp.block.index, warp.index * kWarpSize + lane);
}

Value region_name(const Region& region) {
    if (region.space == Space::shared && window_of(region.address) == kReservedWindow)
        return phrase("sim_region", "reserved_shared");
    return phrase("sim_region", region_key(region), {{"name", region.name}, {"size", region.size}});
}

Value element_name(const Region& region, int64_t offset, uint32_t element_size) {
    const int64_t size = region.element_size ? region.element_size : element_size;
    const int64_t index = (offset < 0 ? offset - size + 1 : offset) / size;
    const bool named = region.space == Space::global && !region.name.empty();
    return phrase("sim_element", named ? "named" : "unnamed",
                  {{"region", region_name(region)}, {"index", index}});
}

Value extent_of(const Region& region, uint32_t element_size) {
    const uint32_t size = region.element_size ? region.element_size : element_size;
    const char* key = region.element_size ? "declared" : region.name.empty() ? "unnamed" : "named";
    return phrase("sim_extent", key,
                  {{"name", region.name}, {"count", region.size / size}, {"size", size}});
}

Value verb_of(AccessKind kind) {
    if (kind == AccessKind::atomic_update) return phrase("sim_verb", "update");
    return phrase("sim_verb", writes(kind) ? "write" : "read");
}

Value at_line(const Location& location) {
    return location.line ? phrase("sim_place", "line", {{"line", location.line}}) : Value();
}

}  // namespace sim
