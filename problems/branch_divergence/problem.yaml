format: 1
title: Branch divergence
signature: void solve(const unsigned int* input, unsigned int* output, int N, int rounds)

sizes:
  N: [1, 2**22]
  rounds: [1, 128]
arrays:
  input: {role: in, shape: [N], range: [0, 2**32 - 1]}
  output: {role: out, shape: [N]}
work: N * rounds
simulated_work: 2**22
patterns: [uniform, integers, wide, offset]

example:
  given: {N: 5, rounds: 2, input: [1, 2, 3, 4, 5]}
  expect: {output: [2943727151, 26, 201327363, 81010, 2150569647]}

speed:
  timed: {N: 2**22, rounds: 128}
  modelled: {N: 2**15, rounds: 128}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - 'Use one launch, and keep x in a local variable for all its rounds. Use blocks of about
          256 threads: a block of one thread cannot diverge, but it leaves 31 lanes idle.'
    - name: uniform_warps
      ratio: 0.55
      witness: uniform_warps.cu
      hints:
        - Suppose that thread i takes element i. How many of a warp's 32 lanes are active while it
          runs the loop of rule 0?
        - Thread i does not have to take element i. Choose the rule from the warp's number, and then
          give each lane an element that has that rule.
        - Let four warps share 128 consecutive elements, so that lane l of warp w takes element 4 *
          l + w. Round the grid up to whole groups of 128. Compare the element's index with N, not
          the thread's index.

hints:
  - The rule depends on the element's index, not on its value or on the round. So an element keeps
    one rule for all its rounds.
  - Give each element a thread. Load it into an unsigned variable, choose the rule from i % 4, apply
    that rule in a loop, and store the result.
