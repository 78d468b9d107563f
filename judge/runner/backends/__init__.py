"""One module for each back end. runner/targets.py chooses among them."""
