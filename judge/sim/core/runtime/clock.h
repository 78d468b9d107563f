// The time that a whole program sees. The judge's cost model says when each operation would end;
// judge/programs/clock.py reads the JSON that it is sent. Events show that modelled time. The
// host's clocks show it too, plus the real time that the program spends outside the runtime.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <string>

#include "json.h"
#include "runtime/work.h"

namespace sim::runtime {

// A mutex that can tell for how long it has been free.
class RuntimeLock {
  public:
    void lock();
    void unlock();
    void start_timing();
    int64_t free_nanoseconds() const;

  private:
    std::mutex mutex_;
    bool is_timed_ = false;
    mutable std::mutex times_mutex_;
    int64_t free_before_ = 0, free_since_ = 0;  // The second is 0 while it is held.
};

// It does nothing until it is started.
class ModelledClock {
  public:
    // Gives the time at which each of the operations ends, in nanoseconds.
    using Model = void (*)(const char* json, double* ends);

    void start(Model model, double issue_nanoseconds);
    void stop() { model_ = nullptr; }
    double now() const { return now_; }

    // The host spends time on each command.
    void issue_command() { now_ = now_ + issue_nanoseconds_; }
    // Counts the start of a launch that is about to run, unless one like it was counted.
    void preview(const Launch& launch);
    // An operation has run, in this many warp instructions.
    void note(OperationId id, Work& work, const OperationIds& after, Issue issue,
              uint64_t instructions);
    // The host has waited for all that was noted.
    void catch_up();

  private:
    struct Noted {
        std::string json;
        std::shared_ptr<double> reached_ms;
    };

    Model model_ = nullptr;
    double issue_nanoseconds_ = 0;
    std::atomic<double> now_ = 0;
    std::map<std::pair<const Kernel*, std::string>, uint64_t> previews_;  // Their numbers.
    std::map<const Kernel*, uint64_t> previews_of_kernel_;
    uint64_t last_preview_ = 0;
    Members new_previews_;
    std::map<OperationId, Noted> noted_;
};

}  // namespace sim::runtime
