"""Reading: turns words into meanings, by a grammar or by a language model."""
