format: 1
title: Copying at an offset
signature: >-
  void solve(const float* input, float* output, int N, int input_offset, int output_offset)

sizes:
  N: [1, 2**24]
  input_offset: [0, 33]
  output_offset: [0, 33]
arrays:
  input: {role: in, shape: [input_offset + N], range: [-1000, 1000]}
  output: {role: inout, shape: [output_offset + N + 3], range: [-1000, 1000]}
patterns: [uniform, wide]
cases:  # every combination of the two offsets within 16 bytes
  - {N: 1030, input_offset: 0, output_offset: 0}
  - {N: 1034, input_offset: 0, output_offset: 1}
  - {N: 1038, input_offset: 0, output_offset: 2}
  - {N: 1042, input_offset: 0, output_offset: 3}
  - {N: 1031, input_offset: 1, output_offset: 0}
  - {N: 1035, input_offset: 1, output_offset: 1}
  - {N: 1039, input_offset: 1, output_offset: 2}
  - {N: 1043, input_offset: 1, output_offset: 3}
  - {N: 1032, input_offset: 2, output_offset: 0}
  - {N: 1036, input_offset: 2, output_offset: 1}
  - {N: 1040, input_offset: 2, output_offset: 2}
  - {N: 1044, input_offset: 2, output_offset: 3}
  - {N: 1033, input_offset: 3, output_offset: 0}
  - {N: 1037, input_offset: 3, output_offset: 1}
  - {N: 1041, input_offset: 3, output_offset: 2}
  - {N: 1045, input_offset: 3, output_offset: 3}
  - {N: 2**22 + 5, input_offset: 4, output_offset: 1}  # large, with only one side aligned
  - {N: 2**22 + 6, input_offset: 2, output_offset: 8}

example:
  given: {N: 2, input_offset: 1, output_offset: 2, input: [1, 2, 3], output: [9, 9, 9, 9, 9, 9, 9]}
  expect: {output: [9, 9, 2, 3, 9, 9, 9]}

hints:
  - Thread i copies one element. At which index does it read, and at which does it write? Compare i
    with N before you add the offsets.
  - One float per thread is always safe. You can add the offsets to the two pointers in solve, and
    then launch a plain copy.
  - A load or a store of 16 bytes needs an address that is a multiple of 16. Which offsets give one?
  - You can use float4 only if the input and the output have the same misalignment. Copy single
    floats before the first aligned address and after the last one.
