"""Applies an action that no engine knows: a scene and the facts that change in, a scene out."""

from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from hearth.shared.home.beliefs import Fact
from hearth.shared.home.goals import AGENT
from hearth.shared.home.scene import HANDS, RELATIONS, Scene


class Effects(Struct):
    gains: list[Fact]
    losses: list[Fact]


def with_effects(scene: Scene, gains: Iterable[Fact], losses: Iterable[Fact]) -> Scene:
    things = dict(scene.things)
    links = {relation: dict(sources) for relation, sources in scene.links.items()}

    def relate(x: int, relation: str, y: int, true: bool) -> None:
        sources = links.setdefault(relation, {})
        others = [each for each in sources.pop(x, ()) if each != y]
        if true or others:
            sources[x] = [*others, y] if true else others

    for true, facts in (False, losses), (True, gains):
        for name, *terms in (fact for fact in facts if len(fact) == 3):
            x, y = (scene.agent if term == AGENT else term for term in terms)
            relation = "INSIDE" if name in ("room", "stands") else str(name).upper()
            if not isinstance(x, int) or x not in things:
                continue
            if name == "state":
                state, states = str(y).upper(), set(things[x].states)
                states = states | {state} if true else states - {state}
                things[x] = replace(things[x], states=tuple(sorted(states)))
            elif name in ("contains", "covered"):
                others = set(getattr(things[x], str(name))) - {y}
                substances = tuple(sorted(others | {y} if true else others))
                things[x] = replace(things[x], **{str(name): substances})
            elif name == "holds" and isinstance(y, int) and true and x not in scene.characters():
                relate(x, HANDS[0], y, True)
            elif relation in RELATIONS and isinstance(y, int):
                relate(x, relation, y, true)
            elif name == "holds" and isinstance(y, int) and not true:
                for hand in HANDS:
                    relate(x, hand, y, False)
    return replace(scene, things=things, links=links)
