"""Scenes, beliefs, kinds, activities and rules: what is known of a home."""
