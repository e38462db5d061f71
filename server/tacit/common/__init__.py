"""Small helpers that know nothing of Tacit's models."""
