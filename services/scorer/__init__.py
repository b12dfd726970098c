"""Picks the candidate with the best chance for its cost."""
