"""The third stage: running the test suite, and explaining the first failure."""
