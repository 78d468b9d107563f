"""Support for learners: the workspace, progress through the tracks, hints and past attempts."""
