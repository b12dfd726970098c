"""Hearth: a household task agent."""
