"""The queue, and the workers that take its jobs."""
