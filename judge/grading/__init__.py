"""Judging one submission. session.py is the way in, and pipeline.py orders the stages."""
