"""Words to meanings, by a grammar or by a language model."""
