"""Gives the steps of a plan their times."""
