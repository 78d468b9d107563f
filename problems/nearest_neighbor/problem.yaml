format: 1
title: Nearest neighbour
signature: void solve(const float* points, int* indices, int N)

sizes:
  N: [2, 100_000]
work: N * N
simulated_work: 2**22 + 2**13
arrays:
  points: {role: in, shape: [3 * N], range: [-1000, 1000]}
  indices: {role: out, shape: [N]}
patterns: [uniform, wide, integers, tiny]
long_pattern: wide
cases:
  - {N: 2, pattern: wide}
  - {N: 3, pattern: wide}
  - {N: 4099, pattern: integers}

example:
  given: {N: 4, points: [0, 0, 0, 4, 0, 0, 2, 1, 0, 4, 0, 2]}
  expect: {indices: [2, 3, 0, 1]}

speed:
  timed: {N: 2**14}
  modelled: {N: 2**11}
  pattern: scattered
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each point a thread, which keeps its own coordinates and its best candidate in
          registers. Compare squared distances, with no square root and no powf.
    - name: split_search
      ratio: 0.6
      witness: split_search.cu
      hints:
        - The timed size has 16,384 points, and an H100 can hold over 250,000 threads. Let several
          threads search for one point, each among a part of the candidates.
        - Let a block copy a tile of candidates into shared memory as float4. Give it 32 points, and
          let each of its warps search another part of the tile for all 32.
        - At the end, combine the warps' results through shared memory. If two are equally near,
          take the lower index.

advice:
  integers: Many distances were equal, and some points were at the same place. Does the lowest index
    win a tie? Skip the point itself by its index, not by a distance of 0.
  wide: The points were far apart. A squared distance can be 12,000,000, so start your minimum above
    that.
  tiny: The points were very close together. Do you compare distances with an epsilon?

hints:
  - Every point must be compared with every other point. The searches do not depend on each other.
  - Give each point i a thread that loops over all j except i. The coordinates of point j are at
    3 * j, 3 * j + 1 and 3 * j + 2.
  - Keep the smallest squared distance so far, and its index. If j rises and you replace them only
    when a distance is strictly smaller, the lowest index wins a tie.
