"""From results to grades: lateness, adjustments, and comparison with earlier grades."""
