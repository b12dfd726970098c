"""Gives times to the steps of a plan, be it in PDDL, for a team or in a home."""
