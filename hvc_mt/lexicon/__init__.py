"""Observations, counts, association measures and the stored file."""
