format: 1
title: Boids
signature: void solve(const float* agents, float* agents_next, int N)

sizes:
  N: [1, 100_000]
work: N * N
simulated_work: 2**22 + 2**13
arrays:
  agents: {role: in, shape: [4 * N], range: [-1000, 1000]}
  agents_next: {role: out, shape: [4 * N]}
patterns: [flock, whole_positions, crowd, corners, wide]
cases:
  - {N: 2500, pattern: crowd}
  - {N: 4099, pattern: corners}

example:
  given: {N: 3, agents: [0, 0, 2, 0, 1, 1, 0, 4, 4, 5, -1, 1]}
  expect: {agents_next: [1.9, 0.2, 1.9, 0.2, 1.1, 4.8, 0.1, 3.8, 3, 6, -1, 1]}

speed:
  timed: {N: 100_000}
  modelled: {N: 6250}
  pattern: scattered
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each agent a thread, which keeps its sums in registers. Compare squared distances,
          and read another agent's velocity only if it is a neighbour.
    - name: cell_grid
      ratio: 0.25
      witness: cell_grid.cu
      hints:
        - At the timed size, an agent has about 7 neighbours among 100,000 agents. How can you
          avoid looking at most of the others?
        - Cut the plane into square cells that are at least 5 wide. All the neighbours of an agent
          are then in its own cell or in the eight around it.
        - Let a first kernel build a linked list for each cell, with next[i] =
          atomicExch(&head[cell], i). A second kernel follows the nine lists. A cell may hold any
          number of agents.

advice:
  whole_positions: Some agents were exactly 5 apart, and some were at the same place. The first are
    not neighbours, and the second are.
  crowd: All the agents were close together. Do you assume a limit on the agents in a cell, or on
    the neighbours of an agent?
  corners: The agents were near the corners of the plane. Are your cells right for negative
    coordinates, and at the edges?
  wide: Most agents had no neighbour. Such an agent keeps its velocity, so do not divide by 0.

hints:
  - Every agent reads only the old state, so the agents can be updated independently.
  - Give each agent i a thread that loops over all j except i. If the squared distance is below 25,
    add the velocity of j to a sum, and count it.
  - Change the velocity only if the count is above 0. Then move the agent by its new velocity.
