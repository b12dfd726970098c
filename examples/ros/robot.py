"""A robot of four ROS 2 nodes, in a flat that it simulates. It knows nothing of Hearth.

    python robot.py [SPEED]

Its base aborts its second goal, as if someone stood in the way. docs/ros.md shows it at work.
"""

import contextlib
import json
import math
import sys
import time

import rclpy
from rclpy.action import ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import ExternalShutdownException, MultiThreadedExecutor
from rclpy.node import Node
from std_msgs.msg import String
from std_srvs.srv import SetBool
from test_msgs.action import NestedMessage
from test_msgs.srv import BasicTypes

TICK = 0.1  # seconds
REACH, SIGHT = 0.5, 1.5  # metres
FRIDGE, ANNA = (0, 4), (8, 4)


class Flat:
    """What is really so."""

    def __init__(self):
        self.robot = (6, 2)
        self.kinds = {"1": "apple", "2": "juice", "Anna": "person"}
        self.positions = {"1": (2, 1), "2": FRIDGE, "Anna": ANNA}  # of what is not held
        self.fridge_is_open = False

    def around(self, metres):
        near = {x: at for x, at in self.positions.items() if math.dist(at, self.robot) <= metres}
        return {x: at for x, at in near.items() if at != FRIDGE or self.fridge_is_open}


class Base(Node):
    def __init__(self, flat, speed):
        super().__init__("base")
        self.flat, self.stride, self.goals = flat, speed * TICK, 0
        ActionServer(
            self,
            NestedMessage,
            "drive",
            self.drive,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )

    def drive(self, goal):
        asked, feedback = goal.request.nested_field, NestedMessage.Feedback()
        there = asked.float64_value, asked.float32_value
        self.goals += 1
        if self.goals == 2:
            self.get_logger().info("blocked")
            goal.abort()
            return NestedMessage.Result()
        while left := math.dist(self.flat.robot, there):
            if goal.is_cancel_requested:
                self.get_logger().info("stopped")
                goal.canceled()
                return NestedMessage.Result()
            share, here = self.stride / left, self.flat.robot
            ahead = tuple(a + share * (b - a) for a, b in zip(here, there, strict=True))
            self.flat.robot = there if share >= 1 else ahead
            feedback.nested_field.float64_value = left
            goal.publish_feedback(feedback)
            time.sleep(TICK)
        goal.succeed()
        return NestedMessage.Result()


class Arm(Node):
    def __init__(self, flat):
        super().__init__("arm")
        self.flat = flat
        self.create_service(BasicTypes, "arm", self.move)
        self.create_service(SetBool, "open_fridge", self.open_fridge)

    def move(self, request, response):
        flat, (verb, thing) = self.flat, request.string_value.split(" ", 1)
        is_held, within_reach = thing not in flat.positions, flat.around(REACH)
        if verb == "grab" and thing in within_reach:
            del flat.positions[thing]
        elif verb == "put" and is_held:
            flat.positions[thing] = flat.robot
        elif not (verb == "give" and is_held and "Anna" in within_reach):
            response.string_value = f"the arm can't {verb} that from here"
            return response
        self.get_logger().info(f"did {verb} {flat.kinds[thing]}")
        response.bool_value = True
        return response

    def open_fridge(self, request, response):
        response.success = math.dist(self.flat.robot, FRIDGE) <= REACH
        if response.success:
            self.flat.fridge_is_open = request.data
            self.get_logger().info("opened the fridge" if request.data else "shut the fridge")
        else:
            response.message = "the fridge is out of reach"
        return response


class Voice(Node):
    def __init__(self):
        super().__init__("voice")
        self.create_service(BasicTypes, "say", self.say)

    def say(self, request, response):
        self.get_logger().info(request.string_value)
        return response


class Camera(Node):
    def __init__(self, flat):
        super().__init__("camera")
        self.flat, self.detections = flat, self.create_publisher(String, "detections", 1)
        self.create_timer(TICK, self.look)

    def look(self):
        seen = [
            {"id": x, "kind": self.flat.kinds[x], "position": [*at, 0.8], "confidence": 0.9}
            for x, at in self.flat.around(SIGHT).items()
        ]
        self.detections.publish(String(data=json.dumps(seen)))


def main(speed="2"):
    rclpy.init()
    flat, executor = Flat(), MultiThreadedExecutor(num_threads=3)
    for node in Base(flat, float(speed)), Arm(flat), Voice(), Camera(flat):
        executor.add_node(node)
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        executor.spin()


if __name__ == "__main__":
    main(*sys.argv[1:])
