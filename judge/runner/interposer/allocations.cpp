// A submission's device memory: capped, poisoned when fresh, and pooled while it is timed.
#include <map>
#include <mutex>
#include <vector>

#include "interposer.h"

namespace interposer {
namespace {

constexpr int kPoison = 0xFF;  // NaN as a float, a double or a half

struct Block {
    size_t bytes;
    uint64_t call;
    std::string name;  // of one of the judge's own buffers
    bool managed = false;
};

// cudaExtent and cudaPitchedPtr.
struct Extent {
    size_t width, height, depth;
};
struct Pitched {
    void* address;
    size_t pitch, width, height;
};

std::recursive_mutex lock;
std::map<const char*, Block> blocks;
std::multimap<size_t, void*> spare;
std::vector<void*> freed_in_streams;
bool poisoning, pooling, is_program;
size_t cap = SIZE_MAX, held;
uint64_t call, staying_call;

std::string asked_for(size_t bytes) {
    return ",\"bytes\":" + std::to_string(bytes) + ",\"cap\":" + std::to_string(cap);
}

void remember(void* address, size_t bytes, bool managed = false) {
    blocks[static_cast<char*>(address)] = {bytes, call, "", managed};
    held += bytes;
}

// Returns the block's size, or zero if the layer did not hand it out.
size_t forget(void* address) {
    const auto found = blocks.find(static_cast<char*>(address));
    if (found == blocks.end()) return 0;
    const size_t bytes = found->second.bytes;
    if (found->second.call == call) held -= bytes;
    blocks.erase(found);
    return bytes;
}

bool belongs_to_judge(void* address) {
    const auto found = blocks.find(static_cast<char*>(address));
    return found != blocks.end() && !found->second.name.empty();
}

bool returns_to_pool(void* address) {
    const auto found = blocks.find(static_cast<char*>(address));
    return pooling && found != blocks.end() && !found->second.managed;
}

// A request over the cap becomes one that no GPU grants, so the runtime itself records the error.
size_t within_cap(size_t bytes) { return bytes > cap - held ? size_t{1} << 46 : bytes; }

// The speed of atomics depends on their address, so a small block changes place on every call.
void stock_small(size_t bytes) {
    constexpr size_t kSmall = 64 << 10, kPlaces = 32, kPage = 4096;
    static const Real<void**, size_t> real(RUNTIME_NAME(Malloc));
    if (!bytes || bytes > kSmall || spare.contains(bytes)) return;
    for (size_t place = 0; place < kPlaces; ++place) {
        void* address = nullptr;
        if (real(&address, bytes + kPage) == kSuccess) spare.emplace(bytes, address);
    }
}

// Runs beside a stream capture without joining or breaking it.
void poison(void* address, size_t bytes) {
    constexpr int kRelaxedCapture = 2;
    constexpr unsigned kNonBlocking = 1;
    static const Real<int*> exchange_mode(RUNTIME_NAME(ThreadExchangeStreamCaptureMode));
    static const Real<Stream*, unsigned> create(RUNTIME_NAME(StreamCreateWithFlags));
    static const Real<void*, int, size_t, Stream> fill(RUNTIME_NAME(MemsetAsync));
    static const Real<Stream> finish(RUNTIME_NAME(StreamSynchronize));
    static const Real<int*> current_gpu(RUNTIME_NAME(GetDevice));
    static std::map<int, Stream> streams;
    int mode = kRelaxedCapture, gpu = 0;
    current_gpu(&gpu);
    Stream& stream = streams[gpu];
    exchange_mode(&mode);
    if (!stream) create(&stream, kNonBlocking);
    fill(address, kPoison, bytes, stream);
    finish(stream);
    exchange_mode(&mode);
}

Status allocate(const char* function, void** address, size_t bytes) {
    static const Real<void**, size_t> real(RUNTIME_NAME(Malloc));
    std::lock_guard guard(lock);
    if (pooling) stock_small(bytes);
    const auto [longest_unused, end] = spare.equal_range(within_cap(bytes));
    if (pooling && longest_unused != end) {
        const auto reused = call == staying_call ? std::prev(end) : longest_unused;
        *address = reused->second;
        spare.erase(reused);
    } else if (const Status status = real(address, within_cap(bytes))) {
        return note(function, status, asked_for(bytes));
    }
    if (bytes) remember(*address, bytes);
    if (bytes && poisoning) poison(*address, bytes);
    return kSuccess;
}

size_t product(size_t a, size_t b) { return b && a > SIZE_MAX / b ? SIZE_MAX : a * b; }

Status allocate_rows(const char* function, void** address, size_t* pitch, size_t width,
                     size_t rows) {
    constexpr size_t kAlignment = 512;  // what NVIDIA's runtime gives a row
    if (!pitch) return note(function, kInvalidValue);
    *pitch = product(width / kAlignment + (width % kAlignment != 0), kAlignment);
    return allocate(function, address, product(*pitch, rows));
}

}  // namespace

void begin_allocations(bool poison, bool pool, size_t most) {
    std::lock_guard guard(lock);
    poisoning = poison, pooling = pool, cap = most, held = 0;
    ++call;
}

size_t end_allocations() {
    std::lock_guard guard(lock);
    for (void* address : freed_in_streams) spare.emplace(forget(address), address);
    freed_in_streams.clear();
    return held;
}

const char* device_memory_at(const void* address) {
    std::unique_lock guard(lock, std::try_to_lock);
    const char* byte = static_cast<const char*>(address);
    if (!guard.owns_lock() || blocks.upper_bound(byte) == blocks.begin()) return nullptr;
    const auto& [start, block] = *std::prev(blocks.upper_bound(byte));
    return byte < start + block.bytes ? block.name.c_str() : nullptr;
}

// The next call gets the blocks of the last one, so that their times can be compared.
EXPORT void judge_interposer_stay() {
    std::lock_guard guard(lock);
    staying_call = call + 1;
}

// Names one of the judge's buffers, or with a null name forgets it.
EXPORT void judge_interposer_buffer(const char* address, size_t bytes, const char* name) {
    std::lock_guard guard(lock);
    if (name) {
        blocks[address] = {bytes, 0, name};
    } else {
        blocks.erase(address);
    }
}

EXPORT Status RUNTIME(Malloc)(void** address, size_t bytes) {
    return allocate(RUNTIME_NAME(Malloc), address, bytes);
}

EXPORT Status RUNTIME(MallocPitch)(void** address, size_t* pitch, size_t width, size_t height) {
    return allocate_rows(RUNTIME_NAME(MallocPitch), address, pitch, width, height);
}

EXPORT Status RUNTIME(Malloc3D)(Pitched* memory, Extent extent) {
    if (!memory) return note(RUNTIME_NAME(Malloc3D), kInvalidValue);
    *memory = {nullptr, 0, extent.width, extent.height};
    return allocate_rows(RUNTIME_NAME(Malloc3D), &memory->address, &memory->pitch, extent.width,
                         product(extent.height, extent.depth));
}

EXPORT Status RUNTIME(Free)(void* address) {
    static const Real<void*> real(RUNTIME_NAME(Free));
    static const Real<> synchronize(RUNTIME_NAME(DeviceSynchronize));
    std::unique_lock guard(lock);
    if (belongs_to_judge(address)) {
        const std::string& name = blocks[static_cast<char*>(address)].name;
        return note(RUNTIME_NAME(Free), kInvalidValue, ",\"buffer\":\"" + name + "\"");
    }
    const bool pooled = returns_to_pool(address);
    const size_t bytes = forget(address);
    guard.unlock();
    if (!pooled) return note(RUNTIME_NAME(Free), real(address));
    const Status status = synchronize();  // the real call waits too, and code relies on that
    guard.lock();
    spare.emplace(bytes, address);
    return status;
}

EXPORT Status RUNTIME(MallocAsync)(void** address, size_t bytes, Stream stream) {
    static const Real<void**, size_t, Stream> real(RUNTIME_NAME(MallocAsync));
    static const Real<void*, int, size_t, Stream> fill(RUNTIME_NAME(MemsetAsync));
    static const Real<Stream, int*> is_capturing(RUNTIME_NAME(StreamIsCapturing));
    int capturing = 0;
    is_capturing(stream, &capturing);
    if (capturing) return real(address, bytes, stream);  // the graph owns that memory
    if (pooling) return RUNTIME(Malloc)(address, bytes);
    std::lock_guard guard(lock);
    if (const Status status = real(address, within_cap(bytes), stream)) {
        return note(RUNTIME_NAME(MallocAsync), status, asked_for(bytes));
    }
    if (bytes) remember(*address, bytes);
    if (bytes && poisoning) fill(*address, kPoison, bytes, stream);
    return kSuccess;
}

EXPORT Status RUNTIME(FreeAsync)(void* address, Stream stream) {
    static const Real<void*, Stream> real(RUNTIME_NAME(FreeAsync));
    std::lock_guard guard(lock);
    if (belongs_to_judge(address)) return RUNTIME(Free)(address);
    if (returns_to_pool(address)) {
        const auto found = blocks.find(static_cast<char*>(address));
        // Its stream may still be using it, so it rejoins the pool when the call has ended.
        freed_in_streams.push_back(address);
        if (found->second.call == call) held -= found->second.bytes;
        found->second.call = 0;
        return kSuccess;
    }
    forget(address);
    return note(RUNTIME_NAME(FreeAsync), real(address, stream));
}

EXPORT Status RUNTIME(MallocManaged)(void** address, size_t bytes, unsigned flags) {
    static const Real<void**, size_t, unsigned> real(RUNTIME_NAME(MallocManaged));
    // Managed memory is granted lazily at any size, and overcommitting it can hang a GPU.
    static const Real<void**, size_t> refuse(RUNTIME_NAME(Malloc));
    std::lock_guard guard(lock);
    const size_t granted = within_cap(bytes);
    const Status status = granted == bytes ? real(address, bytes, flags) : refuse(address, granted);
    if (status == kSuccess && bytes) remember(*address, bytes, true);
    return note(RUNTIME_NAME(MallocManaged), status, asked_for(bytes));
}

EXPORT void judge_interposer_expect_program() { is_program = true; }

// In solve, a reset would destroy the judge's buffers, outputs included, before they are read.
EXPORT Status RUNTIME(DeviceReset)() {
    static const Real<> synchronize(RUNTIME_NAME(DeviceSynchronize)),
        reset(RUNTIME_NAME(DeviceReset));
    return is_program ? reset() : synchronize();
}

}  // namespace interposer
