"""`hearth why`: print the reason for each of a task's steps, with its proof as a tree."""

from typing import Annotated

import msgspec
import typer
from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from hearth.shared.planning.explanation.justification import Node
from hearth.shared.text import printable
from hearth.tools.agent_connection import TaskName
from hearth.tools.reasons import explain
from hearth.tools.terminal import echo


def why(
    task: TaskName,
    json: Annotated[bool, typer.Option("--json", help="Print the trees as JSON.")] = False,
    brief: Annotated[bool, typer.Option("--brief", help="Leave out the proofs.")] = False,
) -> None:
    """Why each step of a task was taken, or why the task was refused."""
    account = explain(task)
    if json:
        echo(msgspec.json.encode(account).decode())
        return
    console = Console(highlight=False)
    console.print(_label(Node(f"{account.id}: {account.status}. {account.understood}"), "bold"))
    for node in (
        *(account.shares or ()),
        *account.steps,
        *account.refused,
        *filter(None, [account.refusal]),
    ):
        tree = Tree(Text.assemble(_label(node, "bold"), _summary(node)))
        console.print(tree if brief and node.summary else _tree(node, tree))


def _summary(node: Node) -> str:
    return f"\n{printable(node.summary)}" if node.summary else ""


def _tree(node: Node, tree: Tree) -> Tree:
    for child in node.children:
        _tree(child, tree.add(_label(child, "yellow" if child.assumed else "")))
    return tree


def _label(node: Node, style: str) -> Text:
    cited = f"  {node.source}" if node.source else ""
    return Text.assemble((printable(node.text), style), (printable(cited), "dim"))
