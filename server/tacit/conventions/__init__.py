"""Conventions: functions that do this also do that."""
