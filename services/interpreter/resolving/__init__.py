"""Resolving: turns a meaning into a goal or an answer, given the home and the conversation."""
