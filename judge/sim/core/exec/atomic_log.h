// Global atomics in a launch that several host threads share.
//
// If a kernel does not use an atomic's result, the atomic can be applied later. Each thread writes
// its atomics to a log, and the logs are applied in the order of the blocks. So even a sum of
// floats has exactly the value that one thread would give it.
#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <vector>

#include "lanes.h"

namespace sim {

// Applies one operation at `data + offsets[lane]` for each of the lanes, in order. `operands` and
// `old_values` are rows of the operation's width. `old_values` may be null. Returns whether any
// value changed.
using ApplyAtomic = bool (*)(std::byte* data, LaneMask lanes, const uint32_t* offsets,
                             const void* operands, void* old_values);

struct LoggedAtomic {
    LoggedAtomic(ApplyAtomic apply, std::byte* data, LaneMask lanes)
        : apply(apply), data(data), lanes(lanes) {}

    ApplyAtomic apply;
    std::byte* data;
    LaneMask lanes;
    PerLane<uint32_t> offsets;
    PerLane<uint64_t> operands;  // Narrow operands fill only the first half.
};

// Applies the logs of all threads in order. A chunk is a range of blocks; they are numbered from 0.
class AtomicQueue {
  public:
    using Entries = std::vector<LoggedAtomic>;

    // Takes the next entries of the chunk and leaves `entries` empty. If too many entries are
    // queued already, it first waits for earlier chunks.
    void submit(uint64_t chunk, Entries& entries, bool ends_chunk);
    // Some chunk will never end, so no thread may wait any more.
    void abandon();

  private:
    struct Chunk {
        std::vector<Entries> parts;
        bool ended = false;
    };

    std::mutex mutex_;
    std::condition_variable progress_;
    std::map<uint64_t, Chunk> queued_;
    std::vector<Entries> spare_;  // Empty, but with their memory.
    uint64_t next_chunk_ = 0;
    size_t queued_entries_ = 0;
    bool abandoned_ = false;
};

// One host thread's log.
class AtomicLog {
  public:
    explicit AtomicLog(AtomicQueue& queue) : queue_(queue) {}

    void begin_chunk(uint64_t chunk) { chunk_ = chunk; }
    // The caller fills in the offsets and operands.
    LoggedAtomic& add(ApplyAtomic apply, std::byte* data, LaneMask lanes);
    void end_chunk() { queue_.submit(chunk_, entries_, true); }

  private:
    AtomicQueue& queue_;
    uint64_t chunk_ = 0;
    AtomicQueue::Entries entries_;
};

}  // namespace sim
