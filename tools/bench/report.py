"""What a benchmark gives: tables, which print as text or as JSON."""

from collections.abc import Sequence

import rich.table
from msgspec import Struct
from rich import box
from rich.console import Console
from rich.text import Text

from hearth.tools.bench.harness import Outcome

Cell = str | float | bool | None


class Table(Struct):
    title: str
    rows: list[dict[str, Cell]]
    notes: list[str] = []

    def show(self, console: Console) -> None:
        columns = list(dict.fromkeys(name for row in self.rows for name in row))
        table = rich.table.Table(box=box.SIMPLE_HEAD, pad_edge=False)
        for name in columns:
            wordy = any(isinstance(row.get(name), str) for row in self.rows)
            table.add_column(name, justify="left" if wordy else "right", overflow="fold")
        for row in self.rows:
            table.add_row(*(Text(_written(row.get(name))) for name in columns))
        console.print(Text(self.title, "bold"), table, *map(Text, self.notes), "", sep="\n")


def against(name: str, value: float, bound: float | None) -> dict[str, Cell]:
    return {name: value, "at most": bound, "met": None if bound is None else value <= bound}


def planning_times(outcomes: Sequence[Outcome]) -> list[float]:
    return [each.plan_ms for each in outcomes if each.plan_ms is not None]


def done(outcomes: Sequence[Outcome]) -> int:
    return sum(each.status == "done" for each in outcomes)


def _written(cell: Cell) -> str:
    match cell:
        case bool():
            return "yes" if cell else "NO"
        case float() if cell < 100:
            return f"{cell:.3g}"
        case float() | int():
            return f"{cell:,.0f}"
    return cell or ""
