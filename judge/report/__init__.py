"""Results and profiles, rendered for terminals and as HTML."""
