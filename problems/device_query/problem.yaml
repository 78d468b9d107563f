format: 1
title: Device query
signature: void solve(int* facts, int threads)
harness: harness.py
device_output: false

sizes:
  threads: {range: [32, 1024], step: 32}
patterns: [uniform]

example:
  given: {threads: 256}

hints:
  - cudaGetDeviceProperties fills a cudaDeviceProp. cudaDeviceGetAttribute returns one number. Both
    take the device's number, which cudaGetDevice gives.
  - The fields are major, minor, multiProcessorCount, warpSize, maxThreadsPerBlock and
    sharedMemPerBlock. The limit on resident threads is maxThreadsPerMultiProcessor.
  - A block runs on one multiprocessor, and cannot be split between two. So divide before you
    multiply.
