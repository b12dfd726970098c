"""Derives the tables in kb/vocabulary from `bddl`, WordNet 3.0 and pyspellchecker.

    pip install --no-deps --target scratch bddl==3.6.0
    apt-get download wordnet-base && dpkg -x wordnet-base*.deb scratch
    python -m hearth.tools.derive_vocabulary scratch/bddl scratch/usr/share/wordnet kb/vocabulary

The first two are read as plain files. The README beside the tables describes their formats.
"""

import csv
import json
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from spellchecker import SpellChecker

Json = dict[str, Any]

COMMON = 300  # a word is common if it occurs this often in the spelling checker's corpus
# WordNet's files of artifacts, food and substances are kept whole, and these branches of the rest.
SUBJECTS = {"06", "13", "27"}
BRANCHES = {
    *("juvenile.n.01", "relative.n.01", "adult.n.01", "visitor.n.01", "friend.n.01"),
    *("domestic_animal.n.01", "pet.n.01", "houseplant.n.01", "flower.n.01"),
}
# Abilities that no rule of the world reads.
UNUSED = {
    *("disinfectable", "dustyable", "grassyable", "moldyable", "rustable", "scratchable"),
    *("stainable", "stickyable", "tarnishable", "wetable", "wrinkleable"),
    *("rigidBody", "softBody", "deformable", "freezable", "heatable", "boilable", "waterCook"),
    *("physicalSubstance", "macroPhysicalSubstance", "microPhysicalSubstance", "waterSource"),
    *("needsOrientation", "assembleable", "meltable"),
}
RECIPES = {"heat_cook": "heat", "single_toggleable_machine": "machine", "mixing_stick": "stir"}


class Synset(NamedTuple):
    subject: str
    words: list[str]
    parents: list[str]


def main(bddl: Path, wordnet: Path, out: Path) -> None:
    data = bddl / "generated_data"
    below: dict[str, set[str]] = defaultdict(set)
    _descend(_load(data / "output_hierarchy.json"), below)
    stated = _load(data / "propagated_annots_params.json")
    abilities = {name: _with_borrowed(name, stated, below[name]) for name in stated}
    synsets, senses = _read_wordnet(wordnet)
    parents = {name: synset.parents for name, synset in synsets.items()}
    for row in _rows(data / "synsets.csv"):
        parents.setdefault(row["synset"], [x.strip() for x in row["hypernyms"].split(",") if x])
    kept = _kept(synsets, parents, abilities)
    removers: list[Json] = []
    kinds = {
        name: f"{' '.join(parents.get(name, ()))}\t{_written(abilities.get(name, {}), removers)}"
        for name in kept
    }
    _write_table(out / "kinds.txt", kinds)
    leaves = {name for name in abilities if not below[name]}
    categories = {row["category"]: row["synset"] for row in _rows(data / "category_mapping.csv")}
    _write_table(out / "words.txt", _words(senses, categories, kept, set(abilities), leaves))
    processes = {"removers": removers, **_processes(data / "transition_map" / "tm_jsons")}
    (out / "processes.json").write_text(_entry_a_line(processes), "utf-8")
    _write_table(out / "common.txt", _common_words())


def _common_words() -> dict[str, str]:
    counts = SpellChecker().word_frequency.dictionary
    return {word: "" for word, count in counts.items() if count >= COMMON}


def _load(path: Path) -> Any:
    return json.loads(path.read_bytes())


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _descend(node: Json, below: dict[str, set[str]]) -> None:
    for child in node.get("children", ()):
        _descend(child, below)
        below[node["name"]] |= {child["name"], *below[child["name"]]}


def _with_borrowed(name: str, stated: Json, below: set[str]) -> Json:
    """A broad kind borrows missing parameters, and `fillable`, from the kinds below it."""
    abilities = {x: dict(values) for x, values in stated[name].items() if x not in UNUSED}
    for other in (stated[each] for each in sorted(below) if each in stated):
        if "fillable" in other:
            abilities.setdefault("fillable", {"borrowed": True})
        for ability in abilities:
            abilities[ability] = other.get(ability, {}) | abilities[ability]
    return abilities


def _read_wordnet(folder: Path) -> tuple[dict[str, Synset], dict[str, list[str]]]:
    """The nouns by their usual names, such as `mug.n.04`, and each word's, the commonest first."""

    def records(name: str) -> Iterator[list[str]]:
        lines = (folder / name).read_text("utf-8").splitlines()
        return (line.split(" | ")[0].split() for line in lines if not line.startswith(" "))

    offsets = {fields[0]: fields[-int(fields[2]) :] for fields in records("index.noun")}
    found: dict[str, Synset] = {}
    for offset, subject, _, count, *rest in records("data.noun"):
        words = [word.lower() for word in rest[: 2 * int(count, 16) : 2]]
        found[offset] = Synset(
            subject, words, [rest[at + 1] for at, x in enumerate(rest) if x == "@"]
        )
    names = {
        offset: f"{each.words[0]}.n.{offsets[each.words[0]].index(offset) + 1:02}"
        for offset, each in found.items()
    }
    synsets = {
        names[offset]: each._replace(parents=[names[parent] for parent in each.parents])
        for offset, each in found.items()
    }
    return synsets, {word: [names[x] for x in each] for word, each in offsets.items()}


def _kept(synsets: dict[str, Synset], parents: dict[str, list[str]], given: Json) -> set[str]:
    """The kinds of thing that a home might hold, with all their ancestors."""

    def lineage(name: str) -> list[str]:
        found = [name]
        for each in found:
            found += (parent for parent in parents.get(each, ()) if parent not in found)
        return found

    wanted = (
        name
        for name, synset in synsets.items()
        if synset.parents and (synset.subject in SUBJECTS or BRANCHES & set(lineage(name)))
    )
    return {each for name in (*wanted, *given) for each in lineage(name)}


def _written(abilities: Json, removers: list[Json]) -> str:
    """`openable heatSource=250,on,closed,inside`: each ability, with its parameters."""
    written = []
    for ability, values in sorted(abilities.items()):
        parameters: list[str] = []
        if "temperature" in values:
            needs = {"on": "toggled_on", "closed": "closed", "inside": "inside"}
            parameters = [f"{values['temperature']:g}"]
            parameters += (word for word, key in needs.items() if values[f"requires_{key}"])
        elif "cook_temperature" in values:
            parameters = [f"{values['cook_temperature']:g}"]
        elif values.get("requires_closed"):
            parameters = ["closed"]
        elif values.get("borrowed"):
            parameters = ["some"]
        elif ability in ("particleSource", "particleApplier"):
            parameters = list(values.get("conditions", ()))
        elif ability == "particleRemover" and values:
            if (remover := _remover(values)) not in removers:
                removers.append(remover)
            parameters = [str(removers.index(remover))]
        written.append(f"{ability}={','.join(parameters)}" if parameters else ability)
    return " ".join(written)


def _remover(values: Json) -> dict[str, list[str]]:
    """For each substance or class of substances, what a tool needs to remove it (any one)."""

    def needs(conditions: list[list[Any]] | None) -> list[str]:
        if conditions is None:
            return []
        return [value if key == "saturated" else "power" for key, value in conditions] or [
            "nothing"
        ]

    sorts = {x: values[f"default_{x}_conditions"] for x in ("visual", "fluid", "non_fluid")}
    return {name: needs(each) for name, each in (sorts | values["conditions"]).items()}


def _words(
    senses: dict[str, list[str]],
    categories: dict[str, str],
    kept: set[str],
    annotated: set[str],
    leaves: set[str],
) -> dict[str, str]:
    """Each word's kinds. Those that BEHAVIOR has met in homes come first."""
    words = {word: [x for x in names if x in kept] for word, names in senses.items()}
    own = [(name.partition(".n.")[0].replace("__", "_"), name) for name in sorted(annotated)]
    for word, name in (*own, *categories.items()):
        if name in kept and name not in words.setdefault(word, []):
            words[word].append(name)

    def rank(word: str, name: str) -> tuple[bool, ...]:
        is_own = name.startswith(f"{word}.n.")
        return name != categories.get(word), not (is_own and name in leaves), name not in annotated

    return {
        word: " ".join(sorted(names, key=lambda name: rank(word, name)))
        for word, names in words.items()
        if names
    }


def _processes(folder: Path) -> Json:
    def pairs(rules: Iterable[Json]) -> dict[str, str]:
        return {next(iter(x["input_synsets"])): next(iter(x["output_synsets"])) for x in rules}

    def is_of_cooked(rule: Json) -> bool:
        return [["cooked", True]] in rule["input_states"].values()

    dicing = _load(folder / "dicing.json")
    return {
        "washing": _load(folder / "washer.json"),
        "slicing": pairs(_load(folder / "slicing.json")),
        "dicing": pairs(rule for rule in dicing if not is_of_cooked(rule)),
        "dicing_cooked": pairs(filter(is_of_cooked, dicing)),
        "melting": pairs(_load(folder / "melting.json")),
        "cooking": pairs(_load(folder / "substance_cooking.json")),
        "boiling": pairs(_load(folder / "substance_watercooking.json")),
        "recipes": [
            _recipe(rule, method)
            for name, method in RECIPES.items()
            for rule in _load(folder / f"{name}.json")
        ],
    }


def _recipe(rule: Json, method: str) -> Json:
    [(product, count)] = rule["output_synsets"].items()
    recipe = {
        "makes": product,
        "count": count,
        "method": method,
        "takes": rule["input_synsets"],
        "vessel": next(iter(rule.get("container") or rule.get("machine") or ()), ""),
        "source": next(iter(rule.get("heat_source") or ()), ""),
        "states": [x for x, true in (rule["output_states"] or {}).get(product, ()) if true],
    }
    for names, [(state, true)] in (rule["input_states"] or {}).items():
        if state == "cooked":
            recipe.setdefault("cooked" if true else "raw", []).append(names)
        else:
            recipe.setdefault(state, []).append(names.split(","))
    return {key: value for key, value in recipe.items() if value}


def _write_table(path: Path, table: dict[str, str]) -> None:
    path.write_text("".join(f"{x}\t{table[x]}".rstrip() + "\n" for x in sorted(table)), "utf-8")


def _entry_a_line(tables: Json) -> str:
    """JSON that can be searched and compared line by line."""
    parts = []
    for name, table in tables.items():
        if isinstance(table, dict):
            lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in table.items())
            parts.append(f'"{name}": {{\n' + ",\n".join(lines) + "\n}")
        else:
            parts.append(f'"{name}": [\n' + ",\n".join(map(json.dumps, table)) + "\n]")
    return "{\n" + ",\n".join(parts) + "\n}\n"


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
