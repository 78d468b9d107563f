#include "exec/parallel.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <system_error>
#include <thread>

#include "exec/atomic_log.h"
#include "exec/grid.h"
#include "memory/footprint.h"

namespace sim {
namespace {

// Work is measured in warp instructions. Starting the threads costs about this much.
constexpr uint64_t kStartingWork = 100'000;
// Taking a snapshot of this many bytes costs about as much as one instruction.
constexpr uint64_t kSnapshotBytesPerInstruction = 32;

constexpr uint64_t kChunksPerThread = 16;
// A chunk's atomics stay in a log until all earlier chunks have ended, so such chunks are short.
constexpr double kChunkWorkWithAtomics = 16'000;

struct alignas(128) Worker {
    Worker(Grid& whole, Snapshots& snapshots, AtomicQueue& queue)
        : footprint(snapshots), atomics(queue), grid(whole.machine, whole.launch) {
        grid.footprint = &footprint;
        grid.atomic_log = &atomics;
    }

    Footprint footprint;
    AtomicLog atomics;
    Grid grid;
};

uint64_t overhead_of_sharing(const AddressSpace& memory) {
    uint64_t writable_bytes = 0;
    for (const auto& [address, region] : memory.live())
        writable_bytes += region->role == Role::in ? 0 : region->size;
    return kStartingWork + writable_bytes / kSnapshotBytesPerInstruction;
}

}  // namespace

bool run_in_parallel(Grid& grid, uint64_t first, uint64_t end, double work_per_block) {
    const uint64_t blocks = end - first;
    const uint64_t threads = std::min<uint64_t>(grid.machine.options.threads, blocks);
    if (threads < 2 || work_per_block * blocks < overhead_of_sharing(grid.machine.memory))
        return false;
    uint64_t chunk_blocks = blocks / (threads * kChunksPerThread) + 1;
    if (grid.used_atomics)
        chunk_blocks = std::min<uint64_t>(chunk_blocks, kChunkWorkWithAtomics / work_per_block + 1);

    Snapshots snapshots(grid.machine.spare_snapshots);
    AtomicQueue queue;
    std::atomic<uint64_t> next_chunk = 0;
    std::atomic<bool> failed = false;
    const auto work = [&](Worker& worker) {
        try {
            while (!failed) {
                const uint64_t chunk = next_chunk++, start = first + chunk * chunk_blocks;
                if (start >= end) break;
                worker.atomics.begin_chunk(chunk);
                worker.grid.run_blocks(start, std::min(start + chunk_blocks, end));
                worker.atomics.end_chunk();
            }
        } catch (...) {
            failed = true;  // If it was a fault, the run in order finds it again and reports it.
            queue.abandon();
        }
    };

    std::deque<Worker> workers;
    while (workers.size() < threads) workers.emplace_back(grid, snapshots, queue);
    {
        std::vector<std::jthread> others;
        try {
            for (size_t index = 1; index < workers.size(); ++index)
                others.emplace_back(work, std::ref(workers[index]));
        } catch (const std::system_error&) {
            // The threads that did start take all the work.
        }
        work(workers[0]);
    }

    Counts total = grid.counts;
    for (size_t index = 0; index < workers.size(); ++index) {
        total.warp_instructions += workers[index].grid.counts.warp_instructions;
        total.thread_instructions += workers[index].grid.counts.thread_instructions;
        for (size_t other = 0; other < index && !failed; ++other)
            failed = workers[index].footprint.collides_with(workers[other].footprint);
    }
    if (failed || total.warp_instructions > grid.budget) {
        snapshots.restore();
        return false;
    }
    snapshots.commit();
    grid.counts = total;
    return true;
}

}  // namespace sim
