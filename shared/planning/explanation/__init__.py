"""Plans and proofs in English."""
