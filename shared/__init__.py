"""What every stage may import: the planner, the model of a home, validation and the runtime."""
