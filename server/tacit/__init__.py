"""Tacit shows what a codebase knows but never says."""

__version__ = "0.1.0"
