"""Families of signals. Training and serving both get theirs from `gather`."""
