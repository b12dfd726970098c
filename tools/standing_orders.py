"""Reads the lasting home and its stores, and gives the rules in force and the timers in words."""

from msgspec import Struct

from hearth.services.interpreter import told
from hearth.shared.home.beliefs import Beliefs
from hearth.shared.home.files import BUILT_IN
from hearth.shared.home.goals import TOLD
from hearth.shared.home.rules import rules_in_force
from hearth.shared.planning.model.plans import Rule
from hearth.tools import timers
from hearth.tools.home_beliefs import beliefs


class StandingOrders(Struct):
    told: list[str]  # in words, such as allergies and "keep the fridge shut"
    of_the_house: list[str]  # in the owner's files
    against_harm: list[str]  # Hearth's own
    timers: list[str]


def rules_binding(home: Beliefs) -> list[Rule]:
    """Hearth's own rules, the owner's, those that were told, and those that timers keep."""
    said = [rule for each in told.remembered() for rule in each.rules]
    kept = [rule for each in timers.standing() for rule in each.rules]
    return [each.rule for each in rules_in_force(home, [*said, *kept]).constraints]


def standing_orders() -> StandingOrders:
    waiting = [f"{each.words}: {each.when}" for each in timers.standing()]
    orders = StandingOrders([], [], [], waiting)
    for rule in rules_binding(beliefs()):
        if (BUILT_IN.parent / rule.file).is_relative_to(BUILT_IN):
            group = orders.against_harm
        else:
            group = orders.told if rule.file == TOLD else orders.of_the_house
        if rule.text not in group:
            group.append(rule.text)
    return orders
