"""Two actors: in drawn worlds, against an exhaustive search; in drawn homes, the simulator."""

import itertools
import random
from collections import Counter

import pytest
from msgspec.structs import replace

from hearth.shared.runtime.bus.messages import Planned
from tests.planner.test_properties import draw_flat, draw_literal, is_true
from tests.teams import drawn_teams
from tests.teams.scripts import moment, scenes, stop, verbs_of


def test_an_exhaustive_search_agrees_with_the_planner():
    outcomes = Counter(map(drawn_teams.outcome, range(120)))
    assert all(outcomes[each] > 2 for each in ("side by side", "it takes two", "impossible"))


@pytest.mark.parametrize("seed", range(8, 20))
def test_two_do_what_one_can_and_break_no_rule(ring, seed, tmp_path):
    rng = random.Random(seed)
    flat = draw_flat(rng)
    literals = [draw_literal(rng, flat) for _ in range(rng.randint(2, 4))]
    goal = [f"{'not ' * negated}{name}({a}, {b})" for negated, name, a, b in literals]
    _, name, *terms = barred = draw_literal(rng, flat)
    named = zip("XY", terms[: 1 + (name != "state")], strict=False)
    body = (f"{x}={y}" if y.isdigit() or y == "agent" else f"type({x},{y})" for x, y in named)
    rule = f'never("no", {name}(X,{terms[1] if name == "state" else "Y"})) :- {", ".join(body)}.'
    (tmp_path / "kb/rules").mkdir(parents=True)
    (tmp_path / "kb/rules/drawn.lp").write_text(rule)
    team = [flat.agent, flat.add("character", rng.choice(list(flat.rooms)))]
    task = {"goal": goal, "scene": flat.scene, "frozen": True}
    alone, who, when = ring.run(**task), rng.randrange(2), rng.randint(1, 3)
    for observe, stops in ("full", []), ("partial", []), ("full", [stop(f"char{who}", when)]):
        result = ring.run(*stops, **task, agents=2, observe=observe)
        played = scenes(flat.scene, result.steps)
        for (before, after), x in itertools.product(itertools.pairwise(played), team):
            was, now = (is_true(replace(s, agent=x), False, *barred[1:]) for s in (before, after))
            assert was or not now, (goal, rule)
        if result.status == "done":
            assert all(is_true(played[-1], *literal) for literal in literals), goal
        if stops:
            assert set(verbs_of(who, result.steps[when:])) <= {"release"}
            assert (alone.status, result.status) != ("done", "impossible"), (goal, rule)
        elif alone.status == "done":
            assert result.status == "done", (goal, rule, result.reason)
        if observe == "full" and not stops:
            assert not [m.cause for m in ring.messages if isinstance(m, Planned) and m.cause], goal
            steps = (step for line in result.steps for step in moment(line).values())
            opened = [played[-1].things[x.things[0]] for x in steps if x.verb == "open"]
            asked = any(word in ("open", "closed") for *_, word in [*literals, barred])
            assert asked or all(x.type == "door" or "CLOSED" in x.states for x in opened), goal
