"""Starts Hearth's ROS 2 node, and serves the robot until it is interrupted."""

import threading

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.signals import SignalHandlerOptions

from hearth.tools.ros.chores import Chores
from hearth.tools.ros.mapping import RobotFile
from hearth.tools.ros.world import RosWorld


def serve(file: RobotFile, ros_arguments: list[str]) -> None:
    # rclpy's own handlers would shut the node down before it could cancel a goal under way.
    rclpy.init(args=ros_arguments, signal_handler_options=SignalHandlerOptions.NO)
    node, executor = rclpy.create_node("hearth"), SingleThreadedExecutor()
    world = RosWorld(node, file)
    Chores(node)
    executor.add_node(node)
    spinning = threading.Thread(target=executor.spin, daemon=True)
    spinning.start()
    try:
        world.serve()
    finally:
        executor.shutdown()
        spinning.join()
        rclpy.shutdown()
