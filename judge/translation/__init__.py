"""Translating problems and findings, and keeping the PO files up to date."""
