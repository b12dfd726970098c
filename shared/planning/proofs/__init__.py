"""Proofs that a model has no plan."""
