#include "memory/operands.h"

#include <algorithm>

#include "checks/describe.h"
#include "machine.h"
#include "memory/transfers.h"
#include "sampling/unknown.h"

namespace sim {
namespace {

constexpr uint64_t kMostCheckedColumns = 4096;  // For races. Each is checked like a copy.

// Calls `visit(offset, size)` for the runs of bytes that the array covers.
template <class Visit>
void each_column(const LibraryArray& array, const Region& region, Visit visit) {
    const uint64_t start = array.address - region.address, height = array.rows * array.element_size;
    if (array.leading == array.rows) return visit(start, height * array.columns);
    for (uint64_t column = 0; column < (array.leading ? array.columns : 1); ++column)
        visit(start + column * array.leading * array.element_size, height);
}

}  // namespace

Operands::~Operands() {
    for (Region* region : written_) remember_contents(*region, 0, region->size);
}

Region* Operands::check_extent(const LibraryArray& array, bool writing) {
    if (!array.rows || !array.columns) return nullptr;
    Fields fields{{"api", api_}, {"argument", array.name}, {"verb", verb_of(writing)}};
    const auto refuse = [&](FindingKind kind, const char* variant) {
        throw Fault{Outcome::illegal_address, {kind, variant, fields}};
    };
    Region* region = machine_.memory.nearest(array.address);
    if (!region) refuse(FindingKind::host_pointer, "in_library");
    const auto offset = static_cast<int64_t>(array.address - region->address);
    const uint64_t count = (array.columns - 1) * array.leading + array.rows;
    const uint64_t room =
        offset < 0 ? 0
                   : (region->size - std::min<uint64_t>(offset, region->size)) / array.element_size;
    fields.insert(fields.end(), {{"region", region_name(*region)},
                                 {"count", count},
                                 {"room", room},
                                 {"size", array.element_size},
                                 {"gpu", array.gpu},
                                 {"owner", region->gpu}});
    if (region->freed) refuse(FindingKind::use_after_free, "in_library");
    if (!machine_.memory.is_reachable(*region, array.gpu))
        refuse(FindingKind::wrong_device, "in_library");
    if (count > room) refuse(FindingKind::out_of_bounds, "in_library");
    if (array.address % array.element_size) refuse(FindingKind::misaligned, "in_library");
    notice_host_writes(*region, offset, count * array.element_size);
    return region;
}

Region* Operands::check(const LibraryArray& array, bool writing) {
    Region* region = check_extent(array, writing);
    if (!region) return nullptr;
    if (array.leading == array.rows || array.columns <= kMostCheckedColumns) {
        each_column(array, *region, [&](uint64_t start, uint64_t size) {
            const Transfer transfer{ordering_.id, start, start + size, writing, std::string(api_)};
            check_transfer(machine_, *region, transfer, ordering_);
        });
    }
    return region;
}

const std::byte* Operands::read(const LibraryArray& array, bool all_used) {
    const Region* region = check(array, false);
    if (!region) return nullptr;
    bool undefined = false;
    each_column(array, *region, [&](uint64_t start, uint64_t size) {
        // The library's results are not followed, so this counts as a copy to the host.
        notice_unknown_copy(machine_, 0, region->address + start, size);
        region->states.each_run(start, size, [&](size_t, size_t, ByteState state) {
            undefined |= state == kUnwritten || is_origin(state);
        });
    });
    if (undefined && all_used && machine_.options.finds_races()) {
        machine_.findings.add(
            {FindingKind::uninitialized, "in_library", {{"api", api_}, {"argument", array.name}}});
    }
    return region->data + (array.address - region->address);
}

std::byte* Operands::write(const LibraryArray& array) {
    Region* region = check(array, true);
    if (!region) return nullptr;
    each_column(array, *region,
                [&](uint64_t start, uint64_t size) { region->states.set(start, size, kComputed); });
    if (region->host_visible() && !std::ranges::count(written_, region)) written_.push_back(region);
    return region->data + (array.address - region->address);
}

void Operands::copy(const LibraryArray& to, const LibraryArray& from) {
    if (!check(from, false)) return;
    check(to, true);
    if (to.address == from.address) return;
    const uint64_t size = from.rows * from.element_size;
    notice_unknown_copy(machine_, to.address, from.address, size);
    copy_bytes(machine_, to.address, from.address, size, {}, api_);
}

void Operands::check_interrupt() const {
    if (!machine_.progress.interrupted) return;
    throw Fault{Outcome::timeout,
                {.kind = FindingKind::budget,
                 .variant = "interrupted_library",
                 .parameters = {{"api", api_}},
                 .is_doubtful = true}};
}

}  // namespace sim
