"""The folder that students get: each problem with the assignment's rules, and no answer."""
