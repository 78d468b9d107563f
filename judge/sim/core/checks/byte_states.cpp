#include "checks/byte_states.h"

#include <cstring>

namespace sim {
namespace {

template <class Word>
Word word_at(const ByteState* states) {
    Word word;
    std::memcpy(&word, states, sizeof word);
    return word;
}

// Calls `action` with an integer of `size` bytes. Returns false if there is no such type.
template <class Action>
bool with_word(uint32_t size, Action action) {
    if (size == 4) return action(uint32_t{});
    if (size == 8) return action(uint64_t{});
    if (size == 2) return action(uint16_t{});
    return size == 1 && action(uint8_t{});
}

}  // namespace

uint64_t ByteStates::count(size_t offset, size_t size, ByteState state) const {
    uint64_t total = 0;
    each_part(offset, size, [&](size_t begin, size_t end, Page page) {
        if (page == state) total += end - begin;
        if (page == kDetailed) total += std::count(each_.get() + begin, each_.get() + end, state);
    });
    return total;
}

bool ByteStates::all_computed(const PerLane<uint32_t>& offsets, uint32_t shift,
                              uint32_t size) const {
    if (!is_mixed_) return uniform_ == kComputed;
    const ByteState* states = each_.get() + shift;
    return with_word(size, [&]<class Word>(Word) {
        uint64_t any = 0;
        if (pages_.empty()) {
#pragma GCC unroll 32
            for (const uint32_t offset : offsets) any |= word_at<Word>(states + offset);
            return any == 0;
        }
        for (const size_t offset : offsets) {
            const Page first = pages_[(offset + shift) / kPageBytes],
                       last = pages_[(offset + shift + sizeof(Word) - 1) / kPageBytes];
            any |= (first & last) == kDetailed ? word_at<Word>(states + offset) : first | last;
        }
        return any == 0;
    });
}

void ByteStates::set(size_t offset, size_t size, ByteState state) {
    if (size == size_) return set_all(state);
    if (size == 0 || all_are(state)) return;
    mix();
    may_hold_unknown_ |= state == kUnknown;
    each_part(offset, size, [&](size_t begin, size_t end, Page page) {
        if (page == state) return;
        if (!pages_.empty() && end - begin == kPageBytes) {
            pages_[begin / kPageBytes] = state;
            return;
        }
        if (page != kDetailed) detail(begin, end);
        std::memset(each_.get() + begin, state, end - begin);
    });
}

void ByteStates::set_lanes(const PerLane<uint32_t>& offsets, LaneMask lanes, uint32_t shift,
                           uint32_t size, ByteState state) {
    if (!lanes || all_are(state)) return;
    mix();
    may_hold_unknown_ |= state == kUnknown;
    if (!pages_.empty()) {
        for (const unsigned lane : LanesOf{lanes})
            detail(size_t{offsets[lane]} + shift, size_t{offsets[lane]} + shift + size);
    }
    ByteState* states = each_.get() + shift;
    const bool done = with_word(size, [&]<class Word>(Word) {
        for (const unsigned lane : LanesOf{lanes})
            std::memset(states + offsets[lane], state, sizeof(Word));
        return true;
    });
    if (done) return;
    for (const unsigned lane : LanesOf{lanes}) std::memset(states + offsets[lane], state, size);
}

void ByteStates::copy(size_t offset, const ByteStates& from, size_t from_offset, size_t size) {
    from.each_part(from_offset, size, [&](size_t begin, size_t end, Page page) {
        const size_t to = offset + (begin - from_offset);
        if (page != kDetailed) return set(to, end - begin, page);
        mix();
        may_hold_unknown_ |= from.may_hold_unknown_;
        detail(to, to + (end - begin));
        std::memmove(each_.get() + to, from.each_.get() + begin, end - begin);
    });
}

void ByteStates::transform(ByteState (*change)(ByteState)) {
    if (!is_mixed_) return set_all(change(uniform_));
    each_part(0, size_, [&](size_t begin, size_t end, Page page) {
        if (page == kDetailed) {
            std::transform(each_.get() + begin, each_.get() + end, each_.get() + begin, change);
        } else {
            pages_[begin / kPageBytes] = change(page);
        }
    });
}

// The operating system gives memory only to the parts of `each_` that are written.
void ByteStates::mix() {
    if (is_mixed_) return;
    if (!each_) each_.reset(new ByteState[size_]);
    if (size_ > kLargestUnpaged) {
        pages_.assign((size_ + kPageBytes - 1) / kPageBytes, uniform_);
    } else {
        std::memset(each_.get(), uniform_, size_);
    }
    is_mixed_ = true;
}

void ByteStates::detail(size_t begin, size_t end) {
    if (pages_.empty()) return;
    for (size_t start = begin / kPageBytes * kPageBytes; start < end; start += kPageBytes) {
        const Page page = std::exchange(pages_[start / kPageBytes], kDetailed);
        if (page != kDetailed)
            std::memset(each_.get() + start, page, std::min(kPageBytes, size_ - start));
    }
}

}  // namespace sim
