"""The HTML page that pictures concerns and co-change."""
