"""Trains the shipped ranker. It needs LightGBM, which only developers install."""
