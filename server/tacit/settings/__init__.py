"""What users decide: one schema for tacit.toml and editor settings."""
