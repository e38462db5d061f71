"""Commits to transactions, with identity across renames."""
