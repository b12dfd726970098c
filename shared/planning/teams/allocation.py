"""Allocates subtasks to a team's members with clingo, so that the longest share is shortest."""

from collections import Counter
from collections.abc import Mapping, Sequence

import clingo

from hearth.shared.planning import KNOWLEDGE
from hearth.shared.planning.teams.subtasks import Subtask, inseparable

AHEAD = 3  # how many steps of a stage a member can usually take before the previous one ends
CONFLICTS = 3_000
PROGRAM = KNOWLEDGE / "sharing.lp"


def allocate(
    subtasks: Sequence[Subtask], busy: Mapping[int, int]
) -> dict[int, list[Subtask]] | None:
    """Each actor's subtasks, given how many steps each has already. None if there is no way."""
    if not subtasks:
        return {actor: [] for actor in busy}
    least = min(busy.values())
    facts = [f"busy({actor},{min(steps - least, AHEAD)})." for actor, steps in busy.items()]
    numbers: dict[object, int] = {}
    for at, subtask in enumerate(subtasks):
        facts.append(f"subtask({at}).")
        for actor, estimate in subtask.estimates.items():
            facts.append(f"can({actor},{at}).")
            times: Counter[object] = Counter()
            for step in estimate.steps:
                times[step] += 1
                number = numbers.setdefault((step, times[step], subtask.unit), len(numbers))
                facts.append(f"takes({actor},{at},{number}).")
    facts += (f"tied({first},{second})." for first, second in inseparable(subtasks))
    longest = sum(
        max((len(estimate.steps) for estimate in subtask.estimates.values()), default=0)
        for subtask in subtasks
    )
    facts.append(f"length(1..{longest + AHEAD}).")
    control = clingo.Control([f"--solve-limit={CONFLICTS}", "--warn=none"])
    control.add(PROGRAM.read_text("utf-8") + "".join(facts))
    control.ground([("base", [])])
    chosen: list[clingo.Symbol] = []
    control.solve(on_last=lambda model: chosen.extend(model.symbols(shown=True)))
    shares: dict[int, list[Subtask]] = {actor: [] for actor in busy}
    for actor, at in sorted([x.number for x in each.arguments] for each in chosen):
        shares[actor].append(subtasks[at])
    return shares if chosen else None
