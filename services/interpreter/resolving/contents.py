"""Answers questions that only the world `home` can: of vessels, washing, pets and allergies."""

from hearth.services.interpreter.home import Home
from hearth.services.interpreter.meaning import Clause, Description, UnclearError
from hearth.services.interpreter.resolving.finder import Finder
from hearth.services.interpreter.resolving.referents import Referent, things_of
from hearth.shared.home.household import substance, usual_contents
from hearth.shared.home.worlds import world
from hearth.shared.text import listed


def about_topic(question: Clause, finder: Finder) -> str:
    """The answer to a set question, such as "is the washing done?", or "" for any other."""
    accounts = {
        "washed": _how_far_washed,
        "fed": _food_put_down,
        "watered": _water_put_down,
        "allergies": _allergies,
    }
    account = accounts.get(question.topic)
    if not account:
        return ""
    if not (world(finder.home.beliefs.world).has_supports and finder.home.fully_seen):
        raise UnclearError("I can't tell that from what I see")
    [wanted] = question.things
    named = finder.matcher.match(wanted).things if wanted.named else []  # they may be out
    finder.mention(found := (Referent(wanted, tuple(named)),) if named else finder.find(wanted))
    if question.topic == "watered" and (bowls := finder.home.of_kinds(["water_dish"])):
        bowl = Description("water bowl", ("water_dish",), quantity="the")
        finder.mention((Referent(bowl, (bowls[0],)),))  # for "fill it up"
    return listed([account(x, finder.home) for x in things_of(found)])


def _how_far_washed(machine: int, home: Home) -> str:
    name, load = home.name(machine), home.beliefs.sources("inside", machine)
    if not load:
        return f"{name} is empty"
    before, after = ("wet", "dry") if home.is_a(machine, "dryer") else ("dirty", "clean")
    if not any(before in home.things[x].states for x in load):
        return f"yes, what is in {name} is {after}"
    is_running = "on" in home.things[machine].states
    return f"no, {name} is {'still running' if is_running else f'off, with {before} things in it'}"


def _food_put_down(pet: int, home: Home) -> str:
    """No world says when a pet ate, so this is what its bowl shows."""
    others = [x for x in home.words.traits["species"] if not home.is_a(pet, x)]
    for x in home.of_kinds(["dish", "pet_bowl", "fish_tank"]):
        food = [name for name in home.things[x].contains if home.are([name], "pet_food")]
        food = [name for name in food if name.partition("_")[0] not in others]
        if food and (home.is_beside(x, pet) or home.is_a(x, "pet_bowl")):
            return f"yes, there is {home.graph.called(food[0])} in {home.the(x)}"
    return f"I see no food put down for {home.the(pet)}"


def _water_put_down(pet: int, home: Home) -> str:
    for x in home.of_kinds(["dish", "pet_bowl"]):
        is_theirs = home.is_a(x, "pet_bowl") or home.is_beside(x, pet)
        if is_theirs and "water" in home.things[x].contains:
            return f"yes, there is water in {home.the(x)}"
    return f"no, I see no water put down for {home.the(pet)}"


def _allergies(person: int, home: Home) -> str:
    """From the home's description. What was told is quoted, since it names its own sufferer."""
    who, foods = home.the(person), [*map(home.graph.called, home.things[person].allergic)]
    be = "are" if person == home.speaker else "is"
    own = f"{who} {be} allergic to {listed(foods)}" if foods else ""
    told = listed([x.words for x in home.told if x.rules and " allergic to " in x.words])
    known = [*filter(None, [own, told and f"I was told that {told}"])]
    return "; ".join(known) or f"I know of nothing that {who} {be} allergic to"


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
