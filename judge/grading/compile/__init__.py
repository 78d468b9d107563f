"""The first two stages: building a submission, and checking it before it runs."""
