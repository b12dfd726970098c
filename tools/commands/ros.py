"""`hearth ros`: serve a robot's ROS 2 actions as the home."""

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument

from hearth.shared.errors import SetupError
from hearth.tools.ros import mapping


def ros(
    file: Annotated[Path, Argument(help="The TOML file that maps skills to actions and services.")],
    ros_arguments: Annotated[
        list[str] | None, Argument(help="After --, ROS's own: --ros-args -r __ns:=/robot")
    ] = None,
) -> None:
    """Drive a ROS 2 robot, and take chores from ROS nodes, until interrupted."""
    robot = mapping.read(file)
    if not find_spec("rclpy"):
        raise SetupError("rclpy can't be imported: source your ROS 2 setup file first")
    os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # or a number out of range is sent cut short
    from hearth.tools.ros.node import serve

    serve(robot, ros_arguments or [])
