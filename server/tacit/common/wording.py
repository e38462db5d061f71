"""Numbers and dates as people read them."""

from datetime import UTC, datetime


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def day(seconds: int) -> str:
    """In UTC. A commit can claim any time at all."""
    try:
        return datetime.fromtimestamp(seconds, UTC).date().isoformat()
    except (OverflowError, OSError, ValueError):
        return "undated"
