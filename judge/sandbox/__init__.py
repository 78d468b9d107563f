"""Confining the compiler and the worker with Landlock, seccomp and rlimits.

The judge turns a `Policy` into a ticket, and the child passes through the `Gate` with it.
docs/security.md says what this protects.
"""
