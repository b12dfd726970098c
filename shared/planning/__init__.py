"""The planner. It takes a model and gives plans or a proof, and knows no home and no bus."""
