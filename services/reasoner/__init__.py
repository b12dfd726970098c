"""The stage that runs the planner."""
