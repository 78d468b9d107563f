// The observer that records the memory accesses of one call, for the kernel viewer.
// judge/sim/trace.py describes its JSON, and gives the bounds.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "observer.h"

namespace sim::trace {

struct Bounds {
    uint64_t accesses;  // Each is one instruction of one warp.
    uint64_t launches;
    uint64_t content_bytes;  // Of all the copies of global memory together.
};

class Recorder final : public Observer {
  public:
    explicit Recorder(Bounds bounds) : bounds_(bounds) {}

    bool needs_usual_order() const override { return false; }
    void begin_launch(const Launch& launch) override;
    void end_launch() override;
    void begin_block(Block& block) override;
    void end_block(uint64_t block) override;
    void pass_barrier(uint64_t block, const Instruction& barrier) override;
    void issue(WarpId, const Instruction&, LaneMask, LaneMask) override { read_stored_values(); }
    void access(WarpId id, const Access& access) override;

    std::string json(const Findings& findings) const;

  private:
    // An allocation, or a shared array of one kernel.
    struct Array {
        uint64_t address, size;
        const Kernel* kernel;  // Null unless it is in shared memory.
        Space space;
        std::string name;
        uint32_t element_size;      // The declared size, or else that of its narrowest access.
        bool declared;              // Whether it is one of the problem's arrays.
        std::string last_contents;  // As they were last copied.
    };

    // The lanes of one access that were meant for one array.
    struct Event {
        uint32_t launch;
        WarpId warp;
        uint32_t serial, time, phase;
        const Instruction* instruction;
        Location location;
        AccessKind kind;
        uint32_t array, size;
        LaneMask lanes;
        PerLane<uint64_t> addresses;
        unsigned needed, ideal;           // Sectors of global memory, or passes of shared memory.
        std::vector<std::string> values;  // For each lane; empty if it is outside the array.
    };

    struct LaunchRecord {
        const Kernel* kernel;
        Dim3 grid, block;
        uint32_t first_serial = UINT32_MAX;
        std::map<uint32_t, std::string> contents;  // By array, if they differ from the last copy.
        std::map<uint64_t, std::vector<Location>> barriers;  // By block.
        bool has_contents = true;
    };

    struct Running {
        Block* block;
        uint32_t phase = 0;  // How many barriers it has passed.
    };

    int array_of(const Region& region);  // -1 if there are too many.
    void copy_contents(const Block& block);
    void read_values(Event& event, const Region& region) const;
    void read_stored_values();

    // report.cpp
    std::string event_json(const Event& event) const;
    std::string launch_json(const LaunchRecord& launch) const;
    std::string culprit_json(const Culprit& culprit) const;
    int array_near(uint64_t address, const Kernel* kernel) const;

    const Bounds bounds_;
    bool complete_ = true;  // Once a bound is reached, only launches and arrays are recorded.
    uint64_t content_bytes_ = 0, barriers_passed_ = 0;
    size_t launches_begun_ = 0;
    std::vector<Array> arrays_;
    std::vector<Event> events_;
    std::vector<LaunchRecord> launches_;
    std::map<uint64_t, Running> running_;
    // An access is observed before it is made, so a store's values are read at the next step.
    std::vector<std::pair<size_t, const Region*>> stores_;
};

}  // namespace sim::trace
