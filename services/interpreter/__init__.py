"""Words to a goal."""
