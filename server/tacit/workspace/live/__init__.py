"""State and background work for a long-lived process. Importing it loads nothing heavy."""
