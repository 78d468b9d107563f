#include "sampling/sample.h"

#include <algorithm>
#include <array>
#include <random>

namespace sim {
namespace {

constexpr unsigned kAxes = 3, kRandomBlocks = 3;
// A grid of up to this many blocks is its own sample.
constexpr uint64_t kSmallGrid = 16;

using Position = std::array<uint64_t, kAxes>;

}  // namespace

std::vector<uint64_t> choose_sample(Dim3 grid, uint64_t seed) {
    const Position size{grid.x, grid.y, grid.z};
    std::minstd_rand random(seed % (std::minstd_rand::modulus - 1) + 1);
    random.discard(3);  // Its first numbers are small if the seed is.
    const auto anywhere = [&] {
        return Position{random() % size[0], random() % size[1], random() % size[2]};
    };
    const auto corner = [&](unsigned far_axes) {
        Position position{};
        for (unsigned axis = 0; axis < kAxes; ++axis)
            position[axis] = far_axes >> axis & 1 ? size[axis] - 1 : 0;
        return position;
    };

    std::vector<Position> centres;
    for (const unsigned far_axes : {0, 7, 1, 2, 3, 4, 5, 6}) centres.push_back(corner(far_axes));
    for (unsigned axis = 0; axis < kAxes; ++axis) {
        if (size[axis] > 1) centres.emplace_back(anywhere())[axis] = size[axis] - 1;
    }
    for (unsigned count = 0; count < kRandomBlocks; ++count) centres.push_back(anywhere());

    std::vector<uint64_t> sample;
    const auto add = [&](uint64_t index) {
        if (std::ranges::find(sample, index) == sample.end()) sample.push_back(index);
    };
    const auto index_of = [&](Position at) { return (at[2] * size[1] + at[1]) * size[0] + at[0]; };
    for (const Position& centre : centres) add(index_of(centre));
    for (const Position& centre : centres) {
        for (unsigned axis = 0; axis < kAxes; ++axis) {
            for (const int step : {1, -1}) {
                Position neighbour = centre;
                if ((neighbour[axis] += step) < size[axis]) add(index_of(neighbour));
            }
        }
    }
    for (uint64_t index = 0; grid.volume() <= kSmallGrid && index < grid.volume(); ++index)
        add(index);
    return sample;
}

}  // namespace sim
