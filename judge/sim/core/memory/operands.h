// The arrays of one piece of a library's work. It computes on the host, but each array gets the
// checks that a kernel's accesses would get. A bad array throws a Fault.
#pragma once

#include <string_view>
#include <vector>

#include "device.h"

namespace sim {

struct Machine;
struct Region;

// Columns of consecutive elements. A vector with a stride has one element in each column.
struct LibraryArray {
    const char* name;  // Of the library's parameter.
    int gpu;           // That reads or writes it.
    uint64_t address;
    uint64_t element_size;
    uint64_t rows, columns = 1;
    uint64_t leading = 0;  // Elements from one column to the next.
};

class Operands {
  public:
    Operands(Machine& machine, const Ordering& ordering, std::string_view api)
        : machine_(machine), ordering_(ordering), api_(api) {}
    ~Operands();

    // Each returns the array's first byte, or null if it is empty.
    // With `all_used`, an element that nothing has written is an error.
    const std::byte* read(const LibraryArray& array, bool all_used = true);
    std::byte* write(const LibraryArray& array);
    // Bytes that were unwritten stay so. Both arrays have one column.
    void copy(const LibraryArray& to, const LibraryArray& from);
    // Only whether it lies in memory that its GPU can reach. Null if it is empty.
    Region* check_extent(const LibraryArray& array, bool writing);
    // For long work. Throws a Fault if the program was interrupted.
    void check_interrupt() const;

  private:
    Region* check(const LibraryArray& array, bool writing);

    Machine& machine_;
    const Ordering& ordering_;
    const std::string_view api_;
    std::vector<Region*> written_;
};

}  // namespace sim
