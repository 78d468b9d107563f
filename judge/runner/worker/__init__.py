"""The process in which a submission runs. It returns data and decides nothing.

It never sees an expected output, a seed or a score. To start quickly, it imports only the
standard library and msgspec, unless a submission or a device needs PyCUDA or Triton.
"""
