"""Holds the worlds, and carries out actions in them."""
