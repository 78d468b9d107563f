"""Submissions in Python. Only a worker that runs one imports PyCUDA, torch or Triton."""
