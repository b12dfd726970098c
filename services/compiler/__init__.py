"""Beliefs, goal and knowledge to the smallest program that answers."""
