#include "exec/atomic_log.h"

namespace sim {
namespace {

// An entry takes 448 bytes, so the queue holds about 30 MB.
constexpr size_t kEntriesPerPart = 1 << 10, kMostQueuedEntries = 1 << 16;

}  // namespace

void AtomicQueue::submit(uint64_t chunk, Entries& entries, bool ends_chunk) {
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] {
        return abandoned_ || chunk == next_chunk_ || queued_entries_ < kMostQueuedEntries;
    });
    if (abandoned_) return entries.clear();

    Chunk& own = queued_[chunk];
    own.ended = ends_chunk;
    queued_entries_ += entries.size();
    if (!entries.empty()) own.parts.emplace_back().swap(entries);

    while (!queued_.empty() && queued_.begin()->first == next_chunk_) {
        Chunk& first = queued_.begin()->second;
        for (Entries& part : first.parts) {
            for (const LoggedAtomic& each : part)
                each.apply(each.data, each.lanes, each.offsets.data(), &each.operands, nullptr);
            queued_entries_ -= part.size();
            part.clear();
            spare_.push_back(std::move(part));
        }
        const bool ended = first.ended;
        queued_.erase(queued_.begin());
        next_chunk_ += ended;
    }
    if (entries.capacity() == 0 && !spare_.empty()) {
        entries.swap(spare_.back());
        spare_.pop_back();
    }
    progress_.notify_all();
}

void AtomicQueue::abandon() {
    const std::lock_guard lock(mutex_);
    abandoned_ = true;
    progress_.notify_all();
}

LoggedAtomic& AtomicLog::add(ApplyAtomic apply, std::byte* data, LaneMask lanes) {
    if (entries_.size() == kEntriesPerPart) queue_.submit(chunk_, entries_, false);
    return entries_.emplace_back(apply, data, lanes);
}

}  // namespace sim
