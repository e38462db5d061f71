"""Which symbol of a file a change needs, given that it needs the file."""
