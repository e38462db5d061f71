"""Measures Tacit on a repository's own history and text."""
