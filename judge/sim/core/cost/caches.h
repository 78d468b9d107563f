// Which sectors a launch has to fetch, and from how far away. Both caches err on the generous side.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <utility>

namespace sim::cost {

// An L1 cache that each block has to itself. Sectors are given as one bit each of their line.
class BlockCache {
  public:
    // A warp's clock counts the lines that it uses, except those that it used this recently.
    static constexpr uint32_t kRecent = 64;

    struct Fetched {
        unsigned absent;
        // If only this warp has used the line: how far its `clock` has moved since it last did.
        std::optional<uint32_t> age;
    };

    // `owner` is never 0, and differs for every block of a call.
    Fetched fetch(uint64_t owner, unsigned warp, uint32_t clock, uint64_t line, unsigned sectors) {
        // Hashed, so that a stride of a power of two does not crowd a few entries.
        Entry& entry = entries_[line * 0x9E3779B97F4A7C15 >> (64 - kIndexBits)];
        if (entry.owner != owner || entry.line != line)
            entry = {owner, line, clock, 0, uint8_t(warp)};
        if (entry.warp != warp) entry.warp = kSeveralWarps;
        Fetched fetched{sectors & ~entry.sectors, {}};
        if (entry.warp == warp) fetched.age = clock - entry.clock;
        entry.sectors |= sectors;
        entry.clock = clock;
        return fetched;
    }

  private:
    static constexpr unsigned kIndexBits = 12, kSeveralWarps = 0xFF;
    struct Entry {
        uint64_t owner, line;
        uint32_t clock;
        uint8_t sectors, warp;
    };
    std::array<Entry, 1 << kIndexBits> entries_{};
};

// Lines that most blocks read, such as a small table. They stay in L1 from one block to the next.
// Lines that are too many for that push each other out of here.
class CommonLines {
  public:
    bool has(uint64_t line, uint64_t blocks_so_far) const {
        const Entry& entry = entries_[index(line)];
        return entry.line == line && entry.readers >= std::max(kFewest, blocks_so_far / 2);
    }
    void note(uint64_t line, uint64_t block) {
        Entry& entry = entries_[index(line)];
        if (entry.line == line)
            entry.readers += std::exchange(entry.last_reader, block) != block;
        else if (entry.readers <= 1)
            entry = {line, block, 1};
        else
            --entry.readers;
    }
    void clear() { entries_.fill({}); }

  private:
    static constexpr uint64_t kIndexBits = 10, kFewest = 8;
    struct Entry {
        uint64_t line, last_reader, readers;
    };
    static size_t index(uint64_t line) { return line * 0x9E3779B97F4A7C15 >> (64 - kIndexBits); }

    std::array<Entry, 1 << kIndexBits> entries_{};
};

// An L2 cache that holds all that one launch touches, and nothing from the launch before. A real
// capacity would mean nothing here, since the modelled input is far smaller than the timed one.
class LaunchCache {
  public:
    // Both return the sectors that cost a trip to DRAM.
    unsigned read(uint64_t line, unsigned sectors) {
        uint8_t& state = state_of(line);
        const unsigned absent = sectors & ~state;
        state |= sectors;
        return absent;
    }
    unsigned write(uint64_t line, unsigned sectors) {
        uint8_t& state = state_of(line);
        const unsigned clean = sectors & ~(state >> 4);
        state |= sectors | sectors << 4;
        return clean;
    }
    bool holds(uint64_t line, unsigned sectors) { return !(sectors & ~state_of(line)); }
    void clear() {
        pages_.clear();
        page_ = nullptr;
    }

  private:
    static constexpr unsigned kPageLines = 4096;
    using Page = std::array<uint8_t, kPageLines>;  // Four bits for present, then four for dirty.

    uint8_t& state_of(uint64_t line) {
        if (!page_ || number_ != line / kPageLines) page_ = &pages_[number_ = line / kPageLines];
        return (*page_)[line % kPageLines];
    }

    std::unordered_map<uint64_t, Page> pages_;
    Page* page_ = nullptr;
    uint64_t number_ = 0;
};

}  // namespace sim::cost
