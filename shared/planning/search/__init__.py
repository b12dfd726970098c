"""The passes that find a plan. `planner.py` runs them in their order."""
