"""The sandbox for the compiler and the worker: Landlock, seccomp and rlimits.

The judge turns a `Policy` into a `SandboxSpec`, and the child process applies it with `apply.py`.
docs/security.md says what this protects.
"""
