// A long array of which only the parts in use take memory.
#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <new>
#include <vector>

namespace sim {

template <class T>
class SparseCells {
  public:
    static constexpr size_t kPageCells = 64;

    SparseCells() = default;
    explicit SparseCells(size_t count)
        : directory_(static_cast<T**>(std::calloc(count / kPageCells + 1, sizeof(T*)))) {
        if (!directory_) throw std::bad_alloc();
    }
    explicit operator bool() const { return directory_ != nullptr; }

    // Null if nothing near the cell is in use.
    T* find(size_t cell) const {
        T* page = directory_[cell / kPageCells];
        return page ? page + cell % kPageCells : nullptr;
    }
    // Adds a page of zeros if it is missing. Null if that is needed and `pages_left` is 0.
    T* obtain(size_t cell, uint64_t& pages_left) {
        if (T* found = find(cell)) return found;
        if (pages_left == 0) return nullptr;
        --pages_left;
        pages_.push_back({cell / kPageCells * kPageCells, std::make_unique<T[]>(kPageCells)});
        directory_[cell / kPageCells] = pages_.back().cells.get();
        return find(cell);
    }

    // An array of `count` cells, in which each of these cells is repeated 2^bits times.
    SparseCells split(size_t count, unsigned bits) const {
        SparseCells finer(count);
        uint64_t unlimited = UINT64_MAX;
        for (const auto& [first, cells] : pages_) {
            const size_t end = std::min(count, (first + kPageCells) << bits);
            for (size_t cell = first << bits; cell < end; ++cell)
                *finer.obtain(cell, unlimited) = cells[(cell >> bits) - first];
        }
        return finer;
    }

  private:
    struct Free {
        void operator()(void* memory) const { std::free(memory); }
    };
    struct Page {
        size_t first;
        std::unique_ptr<T[]> cells;
    };

    std::unique_ptr<T*[], Free> directory_;
    std::vector<Page> pages_;
};

}  // namespace sim
