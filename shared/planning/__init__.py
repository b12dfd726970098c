"""The planner. It takes a model and gives plans or a proof, and knows no home and no bus.

Its packages import each other one way, each from those before it: model, pddl, grounding, encoding,
scheduling, proofs, explanation, search and teams. `solve.py` is the way in.
"""

from importlib.resources import files

KNOWLEDGE = files("hearth") / "kb" / "planner"
