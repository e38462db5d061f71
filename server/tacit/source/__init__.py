"""Text to symbols, statements and words."""
