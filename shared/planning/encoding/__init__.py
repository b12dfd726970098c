"""Turns ground operators into logic programs for clingo."""
