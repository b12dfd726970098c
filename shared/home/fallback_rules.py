"""Takes the mistakes in a user's rules, and gives cautious rules to use until they are fixed.

What a faulty rule forbids can't be known, but it is about the things that it names. So those are
left alone, and every other chore goes on.
"""

import contextlib
import re
from collections.abc import Iterator
from functools import lru_cache

from hearth.shared.errors import BadInputError
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import Mistake
from hearth.shared.home.goals import never
from hearth.shared.home.house_rules import house_rules
from hearth.shared.home.kinds import graph
from hearth.shared.home.worlds import additions, world
from hearth.shared.planning.model.domains import DID, Constraint
from hearth.shared.planning.model.formulas import AGENT, IS, any_of
from hearth.shared.planning.pddl.domains import read_domain
from hearth.shared.text import read_text


def mistakes_in_rules(beliefs: Beliefs) -> list[Mistake]:
    """Those in `.lp` files, and in PDDL files, which may hold rules beside actions."""
    left_out = additions(beliefs.world).mistakes() if world(beliefs.world).has_robot else []
    return [*house_rules().mistakes, *left_out]


def fallback_rules(beliefs: Beliefs) -> Iterator[Constraint]:
    for mistake in mistakes_in_rules(beliefs):
        described, kinds = world(beliefs.world), graph()
        deeds = [(DID, verb, "?x") for verb, count in described.arities.items() if count]
        known = {*kinds.kinds, *(x for y in beliefs.things.values() for x in kinds.lineage(y.type))}
        known -= {"thing", *read_domain(described.domain).arities}  # `room` is also a predicate
        version = mistake.path.exists() and mistake.path.stat().st_mtime_ns
        for kind in filter(known.__contains__, _words(mistake, version)):
            name = f"every {kinds.called(kind)} is left alone until this is mended: {mistake}"
            use = ("inside", AGENT, "?x") if "room" in kinds.lineage(kind) else any_of(deeds)
            yield never(name, str(mistake.path), (IS, "?x", kind), use)


@lru_cache(maxsize=64)
def _words(mistake: Mistake, _version: int) -> list[str]:
    """Those of the unread rules, without their names, comments and variables."""
    comment = ";" if mistake.path.suffix == ".pddl" else "%"
    code = re.sub(rf'"[^"\n]*"|{comment}.*|\?\w+', "", _unread_rules(mistake))
    return list(dict.fromkeys(re.findall(r"\w+", code.lower())))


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
