"""The planner. It takes a model and gives plans or a proof, and knows no home and no bus."""

from importlib.resources import files

KNOWLEDGE = files("hearth") / "kb" / "planner"
