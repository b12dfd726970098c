"""The processes of an agent, and what passes between each and its keeper."""

RING = (
    "simulator",
    "perception",
    "interpreter",
    "memory",
    "compiler",
    "reasoner",
    "scorer",
    "executor",
)
PROCESSES = ("bus", *RING, "console")
SINGLE = ("bus", "simulator", "executor", "console")  # these can have no replicas
WITHOUT_KNOWLEDGE = ("bus", "scorer", "console")  # these start without reading kb/
WITH_RULES = ("compiler", "reasoner", "executor")  # these check steps against the rules
# Those that need least preloading come first, and among them the slowest to start.
START_ORDER = (*WITHOUT_KNOWLEDGE, "interpreter", "simulator", "memory", "perception", *WITH_RULES)
STATELESS = ("perception", "interpreter", "compiler", "reasoner")
SOLVERS = ("compiler", "reasoner")  # they can't be interrupted, so a cancel restarts them
LEAKY = ("reasoner",)  # clingo never frees a symbol

HEARTBEAT, REPLACES = "HEARTH_HEARTBEAT", "HEARTH_REPLACES"  # a child's environment variables
REPLACE_ME = b"replace"  # any other heartbeat is the number of seconds until the next


def module(name: str) -> str:
    return "hearth.tools.console" if name == "console" else f"hearth.services.{name}"
