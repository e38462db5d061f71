"""Signals, the learned model and the evidence for a suggestion."""
