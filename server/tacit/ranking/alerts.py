"""When a suggestion is worth an interruption."""

THRESHOLDS = {"quiet": 0.7, "normal": 0.45, "eager": 0.25}
"""For each eagerness, the probability above which a suggestion alerts, in every repository."""
