"""Reads PDDL into the model."""
