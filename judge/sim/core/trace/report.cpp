// The trace as JSON.
#include <algorithm>

#include "json.h"
#include "text.h"
#include "trace/recorder.h"

namespace sim::trace {
namespace {

constexpr uint64_t kFarthestStray = uint64_t{1} << 29;  // Allocations lie twice this far apart.

std::string hex(std::string_view bytes) {
    std::string digits = "\"";
    for (const unsigned char byte : bytes) {
        digits += "0123456789abcdef"[byte >> 4];
        digits += "0123456789abcdef"[byte & 15];
    }
    return digits + '"';
}

std::string shape_json(Dim3 shape) { return text({"[", shape.x, ",", shape.y, ",", shape.z, "]"}); }

std::string place_json(const Location& location) {
    return Members().add("file", json_string(location.file)).add("line", location.line).object();
}

std::string verb_json(AccessKind kind) {
    return json_string(kind == AccessKind::atomic_update ? "update"
                       : writes(kind)                    ? "write"
                                                         : "read");
}

std::string offset_json(uint64_t address, uint64_t start) {
    return std::to_string(static_cast<int64_t>(address - start));
}

std::string truth_json(bool value) { return value ? "true" : "false"; }

}  // namespace

std::string Recorder::event_json(const Event& event) const {
    Members offsets, values;
    for (const unsigned lane : LanesOf{event.lanes})
        offsets.add(offset_json(event.addresses[lane], arrays_[event.array].address));
    for (const std::string& value : event.values) values.add(hex(value));
    return Members()
        .add("launch", event.launch)
        .add("block", event.warp.block)
        .add("warp", event.warp.warp)
        .add("phase", event.phase)
        .add("place", place_json(event.location))
        .add("opcode", json_string(event.instruction->opcode))
        .add("verb", verb_json(event.kind))
        .add("array", event.array)
        .add("size", event.size)
        .add("lanes", event.lanes)
        .add("offsets", offsets.array())
        .add("values", values.array())
        .add("needed", event.needed)
        .add("ideal", event.ideal)
        .object();
}

std::string Recorder::launch_json(const LaunchRecord& launch) const {
    Members contents, barriers;
    for (const auto& [array, bytes] : launch.contents)
        contents.add(std::to_string(array), hex(bytes));
    for (const auto& [block, locations] : launch.barriers) {
        Members places;
        for (const Location& location : locations) places.add(place_json(location));
        barriers.add(std::to_string(block), places.array());
    }
    return Members()
        .add("kernel", json_string(plain_name(launch.kernel->name)))
        .add("grid", shape_json(launch.grid))
        .add("block", shape_json(launch.block))
        .add("contents", contents.object())
        .add("has_contents", truth_json(launch.has_contents))
        .add("barriers", barriers.object())
        .object();
}

// The last match wins, because dynamic shared memory gets a new array when its size changes.
int Recorder::array_near(uint64_t address, const Kernel* kernel) const {
    int best = -1;
    uint64_t least = kFarthestStray;
    for (size_t index = 0; index < arrays_.size(); ++index) {
        const Array& array = arrays_[index];
        if (array.kernel &&
            (array.kernel != kernel || window_of(array.address) != window_of(address)))
            continue;
        const uint64_t distance = address < array.address
                                      ? array.address - address
                                      : address - std::min(address, array.address + array.size - 1);
        if (distance <= least) best = index, least = distance;
    }
    return best;
}

// Empty if its launch was not recorded. It has no `access` if the trace had ended before it.
std::string Recorder::culprit_json(const Culprit& culprit) const {
    const auto warps_of = [](const LaunchRecord& launch) {
        return (launch.block.volume() + kWarpSize - 1) / kWarpSize;
    };
    const auto launch = std::ranges::find_if(launches_, [&](const LaunchRecord& each) {
        return culprit.warp >= each.first_serial &&
               culprit.warp - each.first_serial < each.grid.volume() * warps_of(each);
    });
    if (launch == launches_.end()) return "";
    const auto event = std::find_if(events_.rbegin(), events_.rend(), [&](const Event& each) {
        return each.serial == culprit.warp && each.time == culprit.time &&
               each.instruction == culprit.instruction && has_lane(each.lanes, culprit.lane) &&
               culprit.address - each.addresses[culprit.lane] < each.size;
    });
    const bool recorded = event != events_.rend();
    const uint64_t number = culprit.warp - launch->first_serial, warps = warps_of(*launch);
    Members json;
    json.add("launch", launch - launches_.begin())
        .add("block", number / warps)
        .add("thread", number % warps * kWarpSize + culprit.lane)
        .add("verb", verb_json(culprit.kind))
        .add("place", place_json(recorded ? event->location : *culprit.instruction->location));
    if (recorded) json.add("access", events_.rend() - event - 1);
    const int array = recorded ? event->array : array_near(culprit.address, launch->kernel);
    if (array >= 0)
        json.add("array", array)
            .add("offset", offset_json(culprit.address, arrays_[array].address));
    return json.object();
}

std::string Recorder::json(const Findings& findings) const {
    Members arrays, launches, accesses, offences;
    for (const Array& array : arrays_) {
        const char* space = array.space == Space::shared     ? "shared"
                            : array.space == Space::constant ? "constant"
                                                             : "global";
        arrays.add(Members()
                       .add("name", json_string(array.name))
                       .add("space", json_string(space))
                       .add("declared", truth_json(array.declared))
                       .add("size", array.size)
                       .add("element_size", array.element_size)
                       .add("skew", array.address % 128)
                       .object());
    }
    for (const LaunchRecord& launch : launches_) launches.add(launch_json(launch));
    for (const Event& event : events_) accesses.add(event_json(event));
    for (const Finding& finding : findings.all()) {
        Members culprits;
        for (const Culprit& culprit : finding.culprits)
            if (const std::string json = culprit_json(culprit); !json.empty()) culprits.add(json);
        if (culprits.array() == "[]") continue;
        offences.add(Members()
                         .add("kind", json_string(name_of(finding.kind)))
                         .add("culprits", culprits.array())
                         .object());
    }
    return Members()
        .add("complete", truth_json(complete_))
        .add("arrays", arrays.array())
        .add("launches", launches.array())
        .add("accesses", accesses.array())
        .add("offences", offences.array())
        .object();
}

}  // namespace sim::trace
