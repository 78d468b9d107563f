format: 1
title: Merge
signature: void solve(const float* A, const float* B, float* C, int M, int N)

sizes:
  M: [1, 2**25 - 1]
  N: [1, 2**25 - 1]
constraints: [M + N <= 2**25]
simulated_work: 2**19
arrays:
  A: {role: in, shape: [M], range: [-1000, 1000], ascending: true}
  B: {role: in, shape: [N], range: [-1000, 1000], ascending: true}
  C: {role: out, shape: [M + N]}
patterns: [wide, integers, a_first, b_first, ramp, constant, tiny]
cases:
  - {M: 3001, N: 2500, pattern: integers}
  - {M: 3001, N: 2500, pattern: a_first}
  - {M: 2500, N: 3001, pattern: b_first}
  - {M: 2048, N: 2048, pattern: ramp}

example:
  given: {M: 4, N: 3, A: [1, 3, 3, 8], B: [2, 3, 9]}
  expect: {C: [1, 2, 3, 3, 3, 8, 9]}

speed:
  timed: {M: 2**24, N: 2**24}
  modelled: {M: 2**18, N: 2**18}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - The searches are independent, so give each element its own thread, in many blocks. Search
          by halving the range, not by walking along the other array.
    - name: merge_path
      ratio: 0.55
      witness: merge_path.cu
      hints:
        - Start from the output instead. Of the first k outputs, some number i come from A and k - i
          come from B. One binary search finds i. A thread can then merge several consecutive
          outputs with no more searching.
        - Search for i between max(0, k - N) and min(k, M). If A[i] <= B[k - 1 - i], then i is too
          small. Let a first kernel find this cut for the start of each tile of C.
        - A block copies its parts of A and B to shared memory. Each thread searches there for its
          own cut, and merges about ten outputs into a second shared array. The block then copies
          that array to C, with neighbouring threads on neighbouring elements.

advice:
  integers: Many values were in both arrays. Do equal elements of A and B get different places?
  a_first: All of A came before all of B. What does your search do when it reaches the end of one
    array?
  b_first: All of B came before all of A. What does your search do when it reaches the end of one
    array?

hints:
  - A[i] has i elements of A before it. A binary search finds how many elements of B come before it.
    The sum of the two numbers is its index in C.
  - Equal values must get different indices. Let those of A go first. For an element of A, count the
    smaller elements of B. For an element of B, count the elements of A that are smaller or equal.
  - Launch M + N threads, one for each element. Start the search with low = 0 and high = the other
    array's length. While low < high, test the middle element. If it comes before yours, set low =
    middle + 1. Otherwise set high = middle. The count is low.
