"""The Bayesian networks: declared in pgmpy, and derived into a form that runs without it."""
