"""The pages. They reach a learner's work only through a `Desk`."""
