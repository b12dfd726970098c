"""Each task's life, from acceptance to its one result."""
