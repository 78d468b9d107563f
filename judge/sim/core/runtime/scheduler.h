// Queued work, and the order in which it runs.
//
// Nothing runs until the host waits for it, and then only what that wait depends on. So a host that
// reads a result too early always sees the old data. The device is told which operations have no
// order between them, and checks those for races.
#pragma once

#include <bitset>
#include <deque>
#include <vector>

#include "runtime/work.h"

namespace sim::runtime {

class Scheduler {
  public:
    OperationId enqueue(Work work, OperationIds after, Issue issue);
    // Runs these operations and whatever they depend on. Other threads may use the runtime while
    // a host function runs.
    void complete(const OperationIds& targets);
    // Of one GPU, or of all.
    void drain(std::optional<int> gpu = {});
    // A query: false the first time that it asks about unfinished work. Asking again finishes it.
    bool poll(const OperationIds& targets);

    bool is_done(OperationId id) const { return id < first_ || done_[id - first_]; }
    size_t unfinished() const { return window_.size() - done_.count(); }

    // Called before a drain that the host did not ask for. Remembers the first unfinished work
    // whose result the host could have tried to read. That may explain a wrong answer.
    void note_unawaited() const;

    bool checks_races = false;
    // Unless every block is checked for races, unordered work runs newest first. A missing
    // dependency then at least changes the result.
    bool newest_first = true;

  private:
    // Like a real GPU's, the queue is finite: when it is full, the host waits.
    static constexpr size_t kCapacity = 1024;
    using Set = std::bitset<kCapacity>;

    struct Operation {
        Work work;
        OperationIds after;
        Issue issue;
        Set ordered_before;  // Its ancestors, and all that had finished when it was issued.
        bool polled = false, running = false;
    };
    struct Finished {
        size_t slot;
        uint64_t serial;
    };

    Operation& at(OperationId id) { return window_[id - first_]; }
    void check_pinned_sources();
    void finish(OperationId id);
    void run(size_t slot);
    void count_command(size_t slot);
    void excuse_deadlock(size_t slot) const;
    void call_host(const HostWork& work);
    void run_on_device(Work& work, const Ordering& ordering);

    std::deque<Operation> window_;  // All that was issued since the queue was last empty.
    OperationId first_ = 1;
    Set done_;
    std::vector<Finished> finished_;
    uint64_t last_serial_ = 0;
    double clock_ms_ = 0;
};

}  // namespace sim::runtime
