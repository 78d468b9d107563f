#include "sampling/write_log.h"

#include "memory/region.h"

namespace sim {
namespace {

constexpr size_t kMostWrites = 1 << 19;

}  // namespace

void WriteLog::add(const Access& access, const Span& span) {
    Region* region = span.region;
    // A kernel can free heap memory, and the log would then point to nothing.
    if (overflowed_ || region->space != Space::global || region->kind == MemoryKind::heap) return;
    const bool is_atomic = access.kind != AccessKind::write;
    for (const unsigned lane : LanesOf{span.lanes}) {
        Write* last = of_block_.empty() ? nullptr : &of_block_.back();
        if (last && last->region == region && last->is_atomic == is_atomic &&
            last->offset + last->size == span.offsets[lane]) {
            last->size += access.size;
        } else {
            of_block_.push_back({region, span.offsets[lane], access.size, is_atomic});
        }
    }
    overflowed_ = of_block_.size() + kept_.size() > kMostWrites;
}

void WriteLog::end_block(bool keep) {
    if (!keep || overflowed_) of_block_.clear();
    for (const Write& write : of_block_) {
        write.region->states.each_run(
            write.offset, write.size, [&](size_t offset, size_t size, ByteState state) {
                kept_.push_back({write.region, offset, size, write.is_atomic, state});
            });
    }
    of_block_.clear();
}

void WriteLog::restore_undefined() const {
    for (const Write& write : kept_) {
        if (is_origin(write.state)) write.region->states.set(write.offset, write.size, write.state);
    }
}

void WriteLog::restore_known() const {
    for (const Write& write : kept_) {
        write.region->states.set(write.offset, write.size,
                                 write.is_atomic ? kUnknown : write.state);
    }
}

}  // namespace sim
