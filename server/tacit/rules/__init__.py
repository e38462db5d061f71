"""Miners, measures and aggregators: arrays in, arrays out."""
