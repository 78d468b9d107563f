// Dynamic parallelism: the work that one grid has queued. It runs when that grid has ended, in the
// order of issue, and the tail launches last. It is checked for races with work in other streams,
// and with what the parent did after the launch.
#pragma once

#include <map>
#include <optional>
#include <variant>
#include <vector>

#include "device.h"

namespace sim {

struct Machine;

class Children {
  public:
    struct ChildLaunch {
        Launch launch;
        std::vector<std::byte> parameters = {};
    };
    struct ChildCopy {
        uint64_t to, from, size;
    };
    using Work = std::variant<std::monostate, ChildLaunch, ChildCopy>;

    // Runs a launch of the host's with all of its descendants, or throws a Fault.
    static void run(Machine& machine, const Launch& launch);

    // It is the machine's `children` until it is destroyed.
    explicit Children(Machine& machine);
    ~Children();

    // `stream` is a handle, and `block` and `thread` say whose default streams are meant.
    void add(Work work, uint64_t stream, uint64_t block, unsigned thread, uint64_t event = 0);
    void record(uint64_t event, uint64_t stream, uint64_t block, unsigned thread);
    // For a stream or an event.
    uint64_t new_handle() { return ++last_handle_; }
    bool knows(uint64_t handle) const { return handle <= last_handle_; }
    // The launches that are queued or running: its own, and those of its ancestors.
    uint64_t pending() const { return pending_; }

    std::map<uint64_t, Launch> prepared;  // By the address of their parameter buffers.
    std::map<std::pair<uint64_t, unsigned>, int> last_errors;  // By block and thread.

  private:
    // The handles that CUDA's header defines.
    enum : uint64_t { kPerThread = 2, kTail = 3, kFireAndForget = 4 };

    struct Child {
        Work work;
        bool is_tail;
        uint64_t ancestors;  // Bit n: the child n + 1 places earlier is ordered before this one.
    };
    using StreamKey = std::tuple<uint64_t, uint64_t, unsigned>;

    static StreamKey key_of(uint64_t stream, uint64_t block, unsigned thread);
    static void run_family(Machine& machine, ChildLaunch first, uint64_t& last_id);
    // Returns its last tail launch, which is still to run.
    std::optional<ChildLaunch> run_grid(const Launch& launch, uint64_t& last_id);
    bool run_blocks(const Launch& launch);
    void run_child(Child& child, const Ordering& ordering, uint64_t& last_id);

    Machine& machine_;
    Children* const parent_;
    std::vector<Child> children_;
    // Each holds a child's index plus one, or 0 for none.
    std::map<StreamKey, size_t> last_in_stream_;
    std::map<uint64_t, size_t> events_;
    uint64_t last_handle_ = kFireAndForget;
    uint64_t pending_;
};

}  // namespace sim
