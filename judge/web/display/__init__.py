"""Turning statements, code, arrays and speeds into what the templates draw."""
