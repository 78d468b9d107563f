// The counters as JSON, for judge/sim/cost/counters.py.
#include <map>
#include <thread>

#include "cost/counters.h"
#include "json.h"

namespace sim::cost {
namespace {

constexpr const char* kOperations[] = {
    "issue",         "global_load", "global_store", "global_atomic", "shared_load", "shared_store",
    "shared_atomic", "local_load",  "local_store",  "constant",      "shuffle",
};
constexpr const char* kTransfers[] = {"fill",    "on_device",         "with_host",
                                      "managed", "pinned_allocation", "managed_allocation"};

std::string list_of(const auto& numbers) {
    Members all;
    for (const uint64_t number : numbers) all.add(std::to_string(number));
    return all.array();
}

Members placed(const std::string& file, uint32_t line) {
    Members all;
    all.add("file", line ? json_string(file) : "null");
    return all.add("line", line ? std::to_string(line) : "null");
}

std::string json_of(Dim3 shape) { return list_of(std::array{shape.x, shape.y, shape.z}); }

std::string json_of(const Command& command, size_t host_thread) {
    Members all;
    all.add("id", command.id).add("stream", command.stream).add("beside", list_of(command.beside));
    all.add("kind", json_string(command.kind)).add("bytes", command.bytes);
    return all.add("kernel", command.kernel).add("host_thread", host_thread).object();
}

// Addresses are given from the start of the lowest line, which keeps their sectors and banks.
std::string json_of(const Sample& sample) {
    if (!sample.lanes) return "null";
    uint64_t lowest = UINT64_MAX;
    for (unsigned lane : LanesOf{sample.lanes}) lowest = std::min(lowest, sample.addresses[lane]);
    lowest -= lowest % kLineBytes;
    Members offsets, all;
    for (unsigned lane = 0; lane < kWarpSize; ++lane)
        offsets.add(has_lane(sample.lanes, lane) ? std::to_string(sample.addresses[lane] - lowest)
                                                 : "null");
    all.add("needed", sample.needed).add("ideal", sample.ideal).add("size", sample.size);
    return all.add("offsets", offsets.array()).object();
}

std::string json_of(const Path& path) {
    Members all;
    all.add("slots", path.slots).add("dependent", path.dependent).add("barriers", path.barriers);
    all.add("near_waits", path.waits[kNear]).add("l2_waits", path.waits[kL2]);
    return all.add("dram_waits", path.waits[kDram]).object();
}

std::string json_of(const LaunchTally& launch) {
    Members lines;
    for (const auto& [key, tally] : launch.lines) {
        const auto& [file, line, operation] = key;
        Members one = placed(file, line);
        one.add("operation", json_string(kOperations[size_t(operation)]));
        one.add("count", tally.count).add("lanes", tally.lanes);
        one.add("divergent", tally.divergent).add("barriers", tally.barriers);
        one.add("slots", tally.slots).add("flops", tally.flops);
        one.add("arithmetic_slots", tally.arithmetic_slots);
        one.add("division_slots", tally.division_slots).add("tensor_flops", tally.tensor_flops);
        one.add("bus_sectors", tally.bus_sectors).add("rereads", list_of(tally.rereads));
        one.add("wavefronts", tally.wavefronts).add("ideal_wavefronts", tally.ideal_wavefronts);
        one.add("sectors", tally.sectors).add("ideal_sectors", tally.ideal_sectors);
        one.add("partial_sectors", tally.partial_sectors).add("l2_sectors", tally.l2_sectors);
        one.add("lines", tally.lines).add("l2_lines", tally.l2_lines);
        one.add("slow_queued", tally.slow_queued);
        one.add("dram_sectors", tally.dram_sectors).add("queued", tally.queued);
        lines.add(one.add("worst", json_of(tally.worst)).object());
    }
    Members all = placed(launch.defined_at.file, launch.defined_at.line);
    all.add("name", json_string(launch.name)).add("gpu", uint64_t(launch.gpu));
    all.add("grid", json_of(launch.grid)).add("block", json_of(launch.block));
    all.add("registers", launch.registers).add("shared_bytes", launch.shared_bytes);
    all.add("launches", launch.launches).add("blocks", launch.blocks);
    all.add("warp_cycles_held", launch.warp_cycles_held);
    all.add("warp_cycles_alive", launch.warp_cycles_alive);
    all.add("longest", json_of(launch.longest));
    return all.add("path", json_of(launch.path)).add("tallies", lines.array()).object();
}

}  // namespace

std::string Counters::json() const {
    Members kernels, transfers, commands, all;
    for (const LaunchTally& launch : launches_) kernels.add(json_of(launch));
    for (size_t kind = 0; kind < transfers_.size(); ++kind) {
        Members one;
        one.add("count", transfers_[kind].count).add("bytes", transfers_[kind].bytes);
        transfers.add(kTransfers[kind], one.object());
    }
    uint64_t first = UINT64_MAX;  // The ids go on from call to call, but the report must not.
    for (const Command& command : commands_) first = std::min(first, command.id);
    std::map<std::thread::id, size_t> threads;  // Numbered as they first appear.
    for (Command command : commands_) {
        const auto thread = threads.try_emplace(command.host_thread, threads.size()).first;
        command.id -= first;
        for (uint64_t& other : command.beside) other -= first;
        commands.add(json_of(command, thread->second));
    }
    all.add("kernels", kernels.array()).add("transfers", transfers.object());
    all.add("commands", commands.array()).add("command_count", command_count_);
    all.add("loops", list_of(loops_));
    all.add("kept_allocations", replaces_allocation_ ? 0 : allocations_.size());
    return all.add("host", host_work::stop()).object();
}

}  // namespace sim::cost
