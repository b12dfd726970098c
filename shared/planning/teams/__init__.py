"""Plans for several characters: who does what, and at which moment."""
