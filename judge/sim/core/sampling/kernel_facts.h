// What every block of a kernel could do, found from its code without running it.
#pragma once

#include <set>
#include <vector>

#include "device.h"

namespace sim {

class AddressSpace;
struct Region;

class KernelFacts {
  public:
    explicit KernelFacts(const Kernel& kernel);

    // The allocations that the launch could write, and those that it could read or write.
    std::vector<Region*> writable(const Launch& launch, const AddressSpace& memory) const;
    std::vector<Region*> reachable(const Launch& launch, const AddressSpace& memory) const;

    // Whether a block can learn what another did without a race: by an atomic's result, or by a
    // volatile or atomic load.
    bool hears_other_blocks = false;
    bool has_fences = false;
    bool uses_shared_memory = false;

  private:
    // Where a pointer can come from: a kernel parameter or the address of a variable.
    struct Root {
        bool is_parameter;
        uint64_t value;  // An offset into the parameters, or an address.

        bool operator==(const Root&) const = default;
    };
    using Roots = uint64_t;  // One bit for each in `roots_`, and two with a special meaning.
    class Tracer;

    void add_regions(std::vector<Region*>& regions, const std::set<Roots>& addresses, bool writing,
                     const Launch& launch, const AddressSpace& memory) const;

    std::vector<Root> roots_;
    std::set<Roots> read_, written_;  // Of the addresses that may be in global memory.
};

}  // namespace sim
