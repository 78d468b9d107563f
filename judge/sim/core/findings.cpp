#include "findings.h"

#include <algorithm>

namespace sim {
namespace {

constexpr long kMostOfOneKind = 3;

bool same_places(const Finding& a, const Finding& b) {
    if (a.where.line == 0 && (a.variant != b.variant || a.parameters != b.parameters)) return false;
    return (a.where == b.where && a.other == b.other) || (a.where == b.other && a.other == b.where);
}

// A race also causes other findings. A read that comes before its write sees unwritten memory, and
// two lines that race between warps also race within a warp. Only the race is reported.
bool explains(const Finding& race, const Finding& other) {
    if (race.kind != FindingKind::race) return false;
    const bool is_lesser = is_warning(other.kind) || (other.within_warp && !race.within_warp);
    return other.kind == FindingKind::uninitialized || (is_lesser && same_places(race, other));
}

}  // namespace

std::string_view name_of(FindingKind kind) {
    static constexpr std::string_view kNames[] = {
        "out_of_bounds", "misaligned",  "use_after_free", "host_pointer",     "bad_free",
        "uninitialized", "race",        "warp_hazard",    "same_value_write", "barrier_divergence",
        "bad_mask",      "assertion",   "trap",           "stack_overflow",   "deadlock",
        "budget",        "unsupported", "wrong_device",   "collective",       "failed_call",
        "unawaited",
    };
    return kNames[static_cast<size_t>(kind)];
}

bool is_warning(FindingKind kind) {
    return kind == FindingKind::warp_hazard || kind == FindingKind::same_value_write ||
           kind == FindingKind::failed_call || kind == FindingKind::unawaited;
}

void Findings::add(Finding finding) {
    if (closed_) return;
    // All the hazards of a volatile reduction have the same fix, so one warning is enough.
    const long most = finding.kind == FindingKind::warp_hazard ? 1 : kMostOfOneKind;
    long of_this_kind = 0;
    for (const Finding& earlier : kept_) {
        if (explains(earlier, finding)) return;
        if (earlier.kind != finding.kind || explains(finding, earlier)) continue;
        if (earlier.is_doubtful != finding.is_doubtful) continue;
        if (same_places(earlier, finding) || ++of_this_kind == most) return;
    }
    std::erase_if(kept_, [&](const Finding& earlier) { return explains(finding, earlier); });
    finding.host_frames.assign(host_frames.begin(), host_frames.end());
    auto place = kept_.end();
    if (!is_warning(finding.kind)) {
        place = std::ranges::find_if(kept_, is_warning, &Finding::kind);
    }
    kept_.insert(place, std::move(finding));
}

}  // namespace sim
