"""What a world, a goal and a plan are."""
