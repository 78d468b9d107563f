// The layout of generic addresses. The host has nothing mapped in any of these ranges.
#pragma once

#include <cstdint>

namespace sim {

enum class Space : uint8_t { generic, global, shared, local, constant, parameter };

inline constexpr uint64_t kCodeBase = 0x0C00'0000'0000;
inline constexpr uint64_t kParameterBase = 0x0D00'0000'0000;
inline constexpr uint64_t kLocalBase = 0x0E00'0000'0000;
inline constexpr uint64_t kSharedBase = 0x0F00'0000'0000;
inline constexpr uint64_t kGlobalBase = 0x1000'0000'0000;
inline constexpr uint64_t kGlobalEnd = 0x5000'0000'0000;
inline constexpr uint64_t kFunctionSpacing = 16;

inline Space space_of(uint64_t generic) {
    switch (generic >> 32) {
        case kSharedBase >> 32:
            return Space::shared;
        case kLocalBase >> 32:
            return Space::local;
        case kParameterBase >> 32:
            return Space::parameter;
        default:
            return Space::global;
    }
}

// Shared and local addresses have 32 bits. Each shared variable and each stack frame is in the
// middle of its own window of addresses. So an overrun does not reach another variable, and is
// found.
inline constexpr unsigned kWindowBits = 20;
inline constexpr uint32_t kWindows = 1u << (32 - kWindowBits);

inline uint32_t window_of(uint64_t address) {
    return static_cast<uint32_t>(address) >> kWindowBits;
}
inline uint32_t window_start(uint32_t window) { return (2 * window + 1) << (kWindowBits - 1); }

inline constexpr uint32_t kReservedWindow = 1;  // The scratch memory of cooperative groups.
inline constexpr uint32_t kReservedSharedBytes = 1024;
inline constexpr uint32_t kDynamicWindow = 2;

inline uint32_t shared_window(uint32_t variable, bool dynamic) {
    return dynamic ? kDynamicWindow : kDynamicWindow + 1 + variable;
}

}  // namespace sim
