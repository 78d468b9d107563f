#include "memory/buffer.h"

#include <sys/mman.h>

#include <cstdint>
#include <new>

namespace sim {

void* allocate_buffer(size_t bytes, Fill fill) {
    constexpr uintptr_t kHugePage = 2 << 20;
    void* const buffer = fill == Fill::zeros ? std::calloc(bytes, 1) : std::malloc(bytes);
    if (!buffer && bytes) throw std::bad_alloc();
    const auto address = reinterpret_cast<uintptr_t>(buffer);
    const uintptr_t start = (address + kHugePage - 1) / kHugePage * kHugePage;
    const uintptr_t end = (address + bytes) / kHugePage * kHugePage;
    // This is only advice. A system with no huge pages refuses it, and the buffer still works.
    if (start < end) madvise(reinterpret_cast<void*>(start), end - start, MADV_HUGEPAGE);
    return buffer;
}

}  // namespace sim
