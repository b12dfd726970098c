"""ALFWorld's unseen games, before and after learning from its training games."""

from statistics import mean

from hearth.tools.bench.report import Cell, Table
from hearth.tools.bench.rig import Outcome, fresh_agent
from hearth.tools.bench.suites import Suites

STEP_LIMIT = 50  # ALFWorld's own; a lost game counts as this many steps
SIDE_BY_SIDE = ("--jobs", "3")


def games(suites: Suites) -> list[Table]:
    training = suites.games("alfworld-train", "valid_train")
    unseen = suites.games("alfworld-unseen", "valid_unseen")
    with fresh_agent(suites.progress) as rig:
        before = rig.batch("unseen", unseen, "--frozen", *SIDE_BY_SIDE)
        rig.batch("training", training)
        after = rig.batch("unseen again", unseen, "--frozen", *SIDE_BY_SIDE)
    rows = [_row("nothing", before), _row(f"{len(training)} training games", after)]
    return [Table("ALFWorld's unseen games", rows)]


def _row(learned: str, outcomes: list[Outcome]) -> dict[str, Cell]:
    wins = [len(o.steps) for o in outcomes if o.status == "done" and len(o.steps) <= STEP_LIMIT]
    steps = float(mean(wins + [STEP_LIMIT] * (len(outcomes) - len(wins))))
    return {"learned from": learned, "games": len(outcomes), "won": len(wins), "mean steps": steps}
