"""Readers of kb/, and of what a language model knows."""
