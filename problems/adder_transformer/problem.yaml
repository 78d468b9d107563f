format: 1
title: A transformer that adds
signature: void solve(const int* prompts, float* output, const float* weights, int batch_size)

sizes:
  batch_size: [1, 100_000]
work: 4096 * batch_size
simulated_work: 2**24
arrays:
  prompts: {role: in, shape: [batch_size, 31], range: [0, 9]}
  weights: {role: in, shape: [10], range: [-16_000, 128_000]}
  output: {role: out, shape: [batch_size, 11, 10], starts: zero}
patterns: [uniform, long_carries, constant, offset, negative]

example:
  given:
    batch_size: 1
    prompts: [[0, 7, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
               5, 8, 0, 0, 0, 0, 0, 0, 0, 0, 0]]
    weights: [1000, 0.001, -0.96520889, 0.26147994, -15556.35, -12032, 128000, 0.390625,
              70.710678, -14.142136]
  expect:
    output:
      - - [99977.1, 99977.4, 99977.5, 99977.4, 99977.2, 99976.7, 99976, 99975.2, 99974.1, 99972.8]
        - [99950, 99950.5, 99950.8, 99950.9, 99950.9, 99950.6, 99950.1, 99949.5, 99948.6, 99947.5]
        - [99996, 99996, 99995.9, 99995.6, 99995.1, 99994.4, 99993.4, 99992.3, 99991, 99989.5]
        - [100000, 99999.8, 99999.5, 99999, 99998.3, 99997.4, 99996.2, 99994.9, 99993.4, 99991.7]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]
        - [100000, 99999.9, 99999.6, 99999.1, 99998.4, 99997.5, 99996.4, 99995.1, 99993.6, 99991.9]

advice:
  long_carries: Most pairs of digits added up to 9, so a carry went a long way. Does each step see
    the tokens that the earlier steps chose?

hints:
  - The prompts are independent, and the model is tiny. Let one thread do all 11 steps of one
    prompt.
  - There is only one layer, and only the last position's logits are needed. The other positions
    give only their keys and values, and these never change.
  - Keep an array of 41 keys and values. For each token, append its key and value. From position 30
    on, also attend with its query, apply the MLP, store the logits and choose the next token.
