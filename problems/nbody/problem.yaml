format: 1
title: N-body accelerations
signature: void solve(const float* positions, const float* masses, float* accelerations, int N, float softening)

sizes:
  N: [1, 2**14]
work: N * N
simulated_work: 2**22 + 2**13
scalars:
  softening: {range: [0.01, 1]}
arrays:
  positions: {role: in, shape: [N, 3], range: [-100, 100]}
  masses: {role: in, shape: [N], range: [0, 100]}
  accelerations: {role: out, shape: [N, 3]}
patterns: [uniform, heavy_ends, wide, offset, integers]
cases:
  - {N: 1025, pattern: heavy_ends}
  - {N: 4099, pattern: heavy_ends}

example:
  given: {N: 3, softening: 1, positions: [[0, 0, 0], [2, 2, 0], [0, 0, 0]], masses: [27, 54, 0]}
  expect: {accelerations: [[4, 4, 0], [-2, -2, 0], [4, 4, 0]]}

speed:
  timed: {N: 2**14}
  modelled: {N: 2**11}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each body a thread, which keeps its three sums in registers and stores them once. Use
          float throughout, with no pow and no atomics.
    - name: tiled
      ratio: 0.28
      witness: tiled.cu
      hints:
        - A pair needs only about a dozen multiplications and additions. A precise square root and a
          precise division take more instructions than that, and rsqrtf replaces both.
        - All the threads of a block need the same bodies. Let the block copy a tile of them into
          shared memory, as one float4 each, and unroll the loop over the tile.
        - One thread per body is too few threads for a large GPU. Let several warps share 32 bodies,
          each with a part of every tile, and add their sums at the end.

advice:
  heavy_ends: The first and the last body had nearly all of the mass. Do your tiles reach the last
    body, and does the padding after it have a mass of 0?
  offset: The bodies were close together and far from the origin. Subtract the positions before you
    multiply.
  integers: Some bodies were at the same place. Do you add softening * softening before the root?

hints:
  - Each body needs a sum over all the bodies, and those sums do not depend on each other.
  - Give each body i a thread that loops over j. The difference points from i to j, and the mass is
    that of j.
  - With s = dx * dx + dy * dy + dz * dz + softening * softening, add masses[j] / (s * sqrtf(s))
    times dx, dy and dz to three sums. j == i adds 0, so it needs no test.
