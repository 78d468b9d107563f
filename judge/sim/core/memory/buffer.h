// Arrays in the host's memory that may be very large.
#pragma once

#include <cstddef>
#include <cstdlib>
#include <map>
#include <memory>

namespace sim {

struct FreeBuffer {
    void operator()(void* bytes) const { std::free(bytes); }
};

template <class T>
using Buffer = std::unique_ptr<T[], FreeBuffer>;

enum class Fill : bool { none, zeros };

// Large buffers ask for huge pages, which take a tenth of the time to touch for the first time.
// Throws std::bad_alloc.
void* allocate_buffer(size_t bytes, Fill fill);

template <class T>
Buffer<T> make_buffer(size_t count, Fill fill = Fill::none) {
    return Buffer<T>(static_cast<T*>(allocate_buffer(count * sizeof(T), fill)));
}

// Buffers that are free to use again, by size. Their pages are mapped already, which halves the
// time of a copy into them.
using SpareBuffers = std::multimap<size_t, Buffer<std::byte>>;

}  // namespace sim
