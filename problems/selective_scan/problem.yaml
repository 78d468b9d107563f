format: 1
title: Selective scan
signature: void solve(const float* u, const float* delta, const float* A, const float* B, const float* C, const float* skip, float* y, int batch, int seq_len, int d_model, int d_state)

sizes:
  batch: [1, 16]
  seq_len: [1, 8192]
  d_model: [1, 2048]
  d_state: [1, 64]
constraints:
  - batch * seq_len * d_model <= 2**22
  - batch * seq_len * d_model * d_state <= 2**26
work: batch * seq_len * max(d_model, 8) * max(d_state, 8)  # a small side leaves lanes idle
arrays:
  u: {role: in, shape: [batch, seq_len, d_model], range: [-4, 4]}
  delta: {role: in, shape: [batch, seq_len, d_model], range: [0, 2]}
  A: {role: in, shape: [d_model, d_state], range: [-16, -0.01]}
  B: {role: in, shape: [batch, seq_len, d_state], range: [-4, 4], pattern: uniform}
  C: {role: in, shape: [batch, seq_len, d_state], range: [-4, 4], pattern: uniform}
  skip: {role: in, shape: [d_model], range: [-2, 2], pattern: uniform}
  y: {role: out, shape: [batch, seq_len, d_model]}
patterns: [uniform, small_steps, wide]
cases:
  - {batch: 2, seq_len: 1025, d_model: 5, d_state: 16, pattern: small_steps}
  - {batch: 1, seq_len: 8191, d_model: 3, d_state: 3, pattern: small_steps}
  - {batch: 2, seq_len: 9, d_model: 33, d_state: 17}
  - {batch: 2, seq_len: 9, d_model: 7, d_state: 63}

example:
  given:
    batch: 1
    seq_len: 2
    d_model: 1
    d_state: 2
    u: [2, 1]
    delta: [0.5, 1]
    A: [-0.693147, -1.386294]
    B: [[2, 4], [1, 0]]
    C: [[1, 1], [3, -2]]
    skip: [0.5]
  expect: {y: [7, 4.5]}

speed:
  timed: {batch: 4, seq_len: 2048, d_model: 512, d_state: 16}
  modelled: {batch: 4, seq_len: 64, d_model: 512, d_state: 16}
  tiers:
    - name: pass
      ratio: 2
      witness: baseline.cu
      hints:
        - Give each channel of each sequence a thread, with neighbouring threads on neighbouring
          channels. Keep h in the thread, and use one launch for all the steps.
    - name: state_per_lane
      ratio: 0.31
      witness: state_per_lane.cu
      hints:
        - The timed size has only 2048 channels in all. Which other index has no dependence between
          its values?
        - Give each channel 16 lanes, with one state in a register of each. Add their products with
          C by four shuffles.
        - No load depends on h. Load the inputs of several steps before you compute the first of
          them, so that those loads wait together.

advice:
  small_steps: delta was small, so an input matters for hundreds of steps. If you cut the sequence
    into chunks, does the state pass from each chunk to the next?
  wide: delta * A was as low as -32, so products of the decays underflow to 0. Do you divide by one?

hints:
  - Only t is sequential. Each pair of a sequence b and a channel d has its own d_state numbers h,
    which start at 0.
  - u, delta and y are indexed by (b * seq_len + t) * d_model + d. B and C have no channel, and are
    indexed by (b * seq_len + t) * d_state + n.
  - Give each (b, d) a thread with an array of 64 floats. At each step, update every h[n] first,
    and then add C[n] times the new h[n] to the output.
