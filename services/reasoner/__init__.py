"""Plans, proofs and justifications, from clingo."""
