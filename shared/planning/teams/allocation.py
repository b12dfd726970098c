"""clingo shares a goal's parts out, so that the longest share is as short as can be."""

from collections import Counter
from collections.abc import Mapping, Sequence

import clingo

from hearth.shared.planning import KNOWLEDGE
from hearth.shared.planning.teams.subtasks import Part, ties

AHEAD = 3  # steps towards a stage, that one can usually take before the last stage is over
CONFLICTS = 3_000
PROGRAM = KNOWLEDGE / "sharing.lp"


def share_out(parts: Sequence[Part], busy: Mapping[int, int]) -> dict[int, list[Part]] | None:
    """Each actor's parts, given the steps that it has already. None if they won't separate."""
    if not parts:
        return {actor: [] for actor in busy}
    least = min(busy.values())
    facts = [f"busy({actor},{min(steps - least, AHEAD)})." for actor, steps in busy.items()]
    numbers: dict[object, int] = {}
    for at, part in enumerate(parts):
        facts.append(f"part({at}).")
        for actor, way in part.ways.items():
            facts.append(f"can({actor},{at}).")
            times: Counter[object] = Counter()
            for step in way.steps:
                times[step] += 1
                number = numbers.setdefault((step, times[step], part.unit), len(numbers))
                facts.append(f"takes({actor},{at},{number}).")
    facts += (f"tied({first},{second})." for first, second in ties(parts))
    longest = sum(max((len(way.steps) for way in part.ways.values()), default=0) for part in parts)
    facts.append(f"length(1..{longest + AHEAD}).")
    control = clingo.Control([f"--solve-limit={CONFLICTS}", "--warn=none"])
    control.add(PROGRAM.read_text("utf-8") + "".join(facts))
    control.ground([("base", [])])
    chosen: list[clingo.Symbol] = []
    control.solve(on_last=lambda model: chosen.extend(model.symbols(shown=True)))
    shares: dict[int, list[Part]] = {actor: [] for actor in busy}
    for actor, at in sorted([x.number for x in each.arguments] for each in chosen):
        shares[actor].append(parts[at])
    return shares if chosen else None
