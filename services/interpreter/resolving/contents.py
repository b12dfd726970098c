"""Answers questions about what is in a vessel, in a world that has substances."""

from hearth.services.interpreter.meaning import Clause
from hearth.services.interpreter.resolving.referents import Finder, Referent
from hearth.shared.home.household import substance, usual_contents
from hearth.shared.home.worlds import world
from hearth.shared.text import listed


def about_contents(question: Clause, finder: Finder) -> str:
    """The answer to "what is in the mug?" or "is there milk in it?", or "" for other questions."""
    home = finder.home
    if question.act not in ("what", "whether") or len(question.things) != 1:
        return ""
    [wanted] = question.things
    places = [*question.within, *wanted.places, *filter(None, [question.place])]
    if len(places) != 1 or places[0].relation != "in" or not world(home.beliefs.world).has_supports:
        return ""
    vessels = [x for x in finder.matcher.anchors(places[0].thing) if not home.beliefs.is_room(x)]
    names = {substance(kind) for kind in wanted.kinds if usual_contents(kind, home.graph)}
    is_vessel = vessels and all(home.is_a(x, "vessel") or home.things[x].contains for x in vessels)
    if not (is_vessel and (names or wanted.is_anything)):
        return ""
    vessels = [x for x in vessels if home.things[x].contains] or vessels
    finder.mention((Referent(places[0].thing, tuple(vessels)),))

    def account(x: int) -> str:
        things = (y for relation in ("inside", "on") for y in home.beliefs.sources(relation, x))
        contents = [*map(home.graph.called, home.things[x].contains)]
        contents += (f"the {home.noun(y)}" for y in things)
        return f"{home.name(x)} {f'has {listed(contents)} in it' if contents else 'is empty'}"

    facts = listed([*dict.fromkeys(map(account, vessels))])
    if question.act == "what":
        return facts
    is_there = any(not names or names.intersection(home.things[x].contains) for x in vessels)
    is_there = is_there and any(home.things[x].contains for x in vessels)
    return f"{'yes' if is_there != question.negated else 'no'}, {facts}"
