"""Takes the mistakes in a user's rules, and gives cautious rules to use until they are fixed.

What a faulty rule forbids can't be known, but it is about the things that it names. So those are
left alone, and every other chore goes on.
"""

import contextlib
import re
from collections.abc import Iterator

from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import Mistake
from hearth.shared.home.goals import never
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import additions, world
from hearth.shared.planning.model.domains import DID, Constraint
from hearth.shared.planning.model.formulas import AGENT, IS, any_of
from hearth.shared.text import read_text

# The kind in `is(K,knife)`, `type(K,knife)`, `(is ?k knife)` or `?k - knife`.
_KIND = re.compile(r"(?:\b(?:is|type)\s*\(\s*\w+\s*,|\((?:is|type)\s+\S+\s|\?\w+\s+-\s)\s*(\w+)")


def mistakes_in_rules(beliefs: Beliefs) -> list[Mistake]:
    """Those in `.lp` files, and in PDDL files, which may hold rules beside actions."""
    left_out = additions(beliefs.world).mistakes() if world(beliefs.world).has_robot else []
    return [*house_rules().mistakes, *left_out]


def fallback_rules(beliefs: Beliefs) -> Iterator[Constraint]:
    deeds = [(DID, verb, "?x") for verb, count in world(beliefs.world).arities.items() if count]
    for mistake in mistakes_in_rules(beliefs):
        for kind in dict.fromkeys(_KIND.findall(_unread_rules(mistake).lower())):
            name = f"every {graph().called(kind)} is left alone until this is mended: {mistake}"
            use = ("inside", AGENT, "?x") if "room" in graph().lineage(kind) else any_of(deeds)
            yield never(name, str(mistake.path), (IS, "?x", kind), use)


def _unread_rules(mistake: Mistake) -> str:
    """The text of the rules that a mistake keeps from being read."""
    with contextlib.suppress(BadInputError):
        text = read_text(mistake.path)
        if mistake.path.suffix == ".pddl":  # the whole file is left out
            return " ".join(re.findall(r"\(:never\b(.*?)(?=\(:|\Z)", text, re.DOTALL))
        if not any(file == str(mistake.path) for _, file in house_rules().statements):
            return text
        # The statement that reaches the mistake's line: from one closing full stop to the next.
        lines = text.splitlines()
        ends = [at for at, line in enumerate(lines, 1) if re.search(r"\.\s*(%.*)?$", line)]
        start = max((at for at in ends if at < mistake.line), default=0)
        return "\n".join(
            lines[start : min((at for at in ends if at >= mistake.line), default=None)]
        )
    return ""
