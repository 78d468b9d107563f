"""Grades and all that changes them. The scoring itself is that of `judge grade`."""
