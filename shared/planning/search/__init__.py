"""The passes that find a plan: relevance analysis, subproblems and the clingo encoding."""
