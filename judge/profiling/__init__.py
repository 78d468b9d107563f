"""judge profile: where a solution spends its time."""
