"""Judging many files, on this machine (`pool`) or on a cluster (`slurm`).

Both take a list of `Job`s, and put a result for each one in a `ResultFolder`.
"""
