"""The Subtle Topic Model: arrays in, arrays out."""
