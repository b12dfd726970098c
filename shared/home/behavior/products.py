"""What an activity's things could become: things and substances in, and all their products out.

A model has a fixed set of things, so halves and baked goods are in it from the start, as absent.
Only those that the goal could need are added.
"""

from collections.abc import Iterable, Iterator
from itertools import count, islice

from hearth.shared.home import static_facts, vocabulary
from hearth.shared.home.recipes import Batch, batch_facts, of_kind, vessels
from hearth.shared.home.static_facts import Item
from hearth.shared.home.vocabulary import Recipe, is_substance, plain_name, processes
from hearth.shared.planning.model.formulas import Atom, Term

HALVES = 2


def item(synset: str, portable: bool = True) -> Item:
    return Item(frozenset({synset}), synset, vocabulary.abilities(synset), portable)


class Products:
    """Adds to the things and substances until nothing more can be made of them."""

    def __init__(self, items: dict[Term, Item], substances: Iterable[str], asked: set[str]) -> None:
        """`asked` are the senses that the goal names."""
        self.items = dict(items)
        self.substances = dict.fromkeys(substances)
        self.wanted = _ingredients(asked)
        self._real = set(items)
        self._halves: dict[Term, list[Term]] = {}
        self._batches: dict[str, Batch] = {}
        size = None
        while size != (size := (len(self.items), len(self.substances), len(self._batches))):
            self._grow()

    def facts(self) -> Iterator[Atom]:
        yield from static_facts.change_facts(self.items, self.substances)
        yield from batch_facts([*self._batches.values()], self.items)
        # A half takes its kind's lowest unused number, so like things are cut in a fixed order.
        last: dict[str, Term] = {}
        for whole, halves in self._halves.items():
            yield from (("half-of", half, whole) for half in halves)
            if before := last.get(kind := self.items[whole].sense):
                yield "cut-after", whole, before
            last[kind] = whole

    def _grow(self) -> None:
        for x, whole in list(self.items.items()):
            half = processes().slicing.get(whole.sense)
            if half in self.wanted and x not in self._halves:
                earlier = sum(self.items[y].sense == whole.sense for y in self._halves)
                self._halves[x] = self._new(half, HALVES * earlier, HALVES)
        changes = list(static_facts.change_facts(self.items, self.substances))
        self.substances |= dict.fromkeys(str(fact[-1]) for fact in changes)
        for number, recipe in enumerate(processes().recipes):
            substances = (plain_name(x) for x in recipe.takes if is_substance(x))
            if all(x in self.substances for x in substances) and vessels(recipe, self.items):
                self._add_batches(f"recipe {number}", recipe)

    def _add_batches(self, name: str, recipe: Recipe) -> None:
        """Each run has things of its own, for as many runs as there are things."""
        stocks = {x: of_kind(x, self.items) for x in recipe.takes if not is_substance(x)}
        runs = min((len(stock) // recipe.takes[x] for x, stock in stocks.items()), default=1)
        for run in range(runs):
            slots = [
                (kind, [x])
                for kind, stock in stocks.items()
                for x in stock[run * recipe.takes[kind] :][: recipe.takes[kind]]
            ]
            products: list[Term] = []
            if is_substance(recipe.makes):
                self.substances[plain_name(recipe.makes)] = None
            elif recipe.makes in self.wanted:
                products = self._new(recipe.makes, run * recipe.count, recipe.count)
            after = f"{name}.{run - 1}" if run and products else ""
            self._batches[f"{name}.{run}"] = Batch(f"{name}.{run}", recipe, slots, products, after)

    def _new(self, kind: str, earlier: int, number: int) -> list[Term]:
        unused = (name for n in count(1) if (name := f"{kind}_{n}") not in self._real)
        names: list[Term] = list(islice(unused, earlier, earlier + number))
        self.items |= {name: item(kind) for name in names}
        return names


def _ingredients(kinds: set[str]) -> set[str]:
    """Some kinds, with all that any of them can be made from."""
    tables = processes()
    changes = tables.slicing, tables.dicing, tables.dicing_cooked, tables.melting, tables.cooking
    links = [pair for table in (*changes, tables.boiling) for pair in table.items()]
    links += ((x, recipe.makes) for recipe in tables.recipes for x in recipe.takes)
    found = set(kinds)
    while new := {source for source, product in links if product in found} - found:
        found |= new
    return found
