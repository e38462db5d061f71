"""Failures that users can act on."""


class TacitError(Exception):
    """Its message is one line that names the cause, fit to show as it is."""


class Cancelled(Exception):
    """Raised by a progress callback to abandon the work that called it."""
