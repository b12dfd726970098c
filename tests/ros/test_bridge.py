"""The bridge's parts, against servers and topics of the test's own node."""

import math
import threading

import pytest
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import Path
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from std_srvs.srv import Trigger
from test_msgs.action import Fibonacci

from hearth.shared.errors import BadInputError
from hearth.tools.ros import mapping
from hearth.tools.ros.camera import Camera, Detection
from hearth.tools.ros.mapping import Detections, Pose, Skill, filled
from hearth.tools.ros.messages import message
from hearth.tools.ros.servers import Action, Service, SilentError
from hearth.tools.ros.world import RosWorld
from hearth.world import TryAgain
from tests.agents import ROOT, Agent, wait_until

EXAMPLE = ROOT / "examples" / "ros"
COUNT = Skill("test_msgs/action/Fibonacci", action="count", silence=0.3)


def call(server, **goal):
    server.call(goal, threading.Event(), print)


def test_nav2s_goal_is_a_stamped_pose_that_faces_the_way_it_was_told():
    template = mapping.read(EXAMPLE / "nav2.toml").skills["walk"].goal["pose"]
    values = {"thing.pose": Pose(1, 2, math.pi / 2).parts()["pose"]}
    made = message(PoseStamped, filled(template, values))
    assert (made.header.frame_id, made.pose.position.x, made.pose.position.y) == ("map", 1, 2)
    assert [made.pose.orientation.z, made.pose.orientation.w] == pytest.approx([0.5**0.5] * 2)


def test_a_name_stays_text():
    assert filled("grab {thing}", {"thing": "{skill}", "skill": "no"}) == "grab {skill}"


def test_a_whole_number_of_metres_fills_an_integer():
    assert message(Fibonacci.Goal, {"order": 12.0}).order == 12
    with pytest.raises(BadInputError, match="order is of type int32"):
        message(Fibonacci.Goal, {"order": 12.5})


def test_an_absent_server_is_named(node):
    with pytest.raises(SilentError, match="no node has offered the ROS action count"):
        call(Action(node, COUNT, 0.2))
    with pytest.raises(SilentError, match="no node has offered the ROS service ping"):
        call(Service(node, Skill("std_srvs/srv/Trigger", service="ping"), 0.2))


def test_a_silent_action_is_cancelled_and_a_rejected_goal_is_tried_again(node):
    ended = threading.Event()

    def stall(goal):
        wait_until(lambda: goal.is_cancel_requested)
        goal.canceled()
        ended.set()
        return Fibonacci.Result()

    ActionServer(
        node,
        Fibonacci,
        "count",
        stall,
        goal_callback=lambda goal: GoalResponse.ACCEPT if goal.order else GoalResponse.REJECT,
        cancel_callback=lambda _: CancelResponse.ACCEPT,
        callback_group=ReentrantCallbackGroup(),
    )
    action = Action(node, COUNT, 30)
    with pytest.raises(TryAgain, match="rejected"):
        call(action, order=0)
    with pytest.raises(SilentError, match="has said nothing"):
        call(action, order=1)
    assert ended.is_set()


def test_a_service_that_fails_says_why(node):
    node.create_service(Trigger, "ping", lambda *_: Trigger.Response(message="it slipped"))
    skill = Skill("std_srvs/srv/Trigger", service="ping", succeeded="success", error="message")
    with pytest.raises(TryAgain, match="it slipped"):
        call(Service(node, skill, 30))


def test_detections_are_read_by_their_paths_and_a_silent_topic_is_named(node):
    """A Path stands in for a Detection3DArray: it too is a list of labelled positions."""
    paths = Detections(
        "seen", "nav_msgs/msg/Path", "poses", "header.frame_id", "", "pose.position", ""
    )
    with pytest.raises(SilentError, match="nothing has come on the ROS topic seen"):
        Camera(node, paths, 0.2).detections()
    mug = {"header": {"frame_id": "mug"}, "pose": {"position": {"x": 1, "y": 2}}}
    publisher = node.create_publisher(Path, "seen", 1)
    node.create_timer(0.05, lambda: publisher.publish(message(Path, {"poses": [mug, {}]})))
    assert Camera(node, paths, 30).detections() == [Detection("mug", position=(1, 2, 0))]


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    agent = Agent(tmp_path_factory.mktemp("flat"))
    agent.run("home", "load", EXAMPLE / "home.toml", check=True)
    with agent.as_home():
        yield


@pytest.mark.parametrize(
    ("right", "wrong", "error"),
    [
        ("sofa =", "soffa =", "a pose for soffa"),
        ("float64_value =", "x =", "skill walk, BasicTypes has no field x"),
        ('"{thing.x}"', '"{thing}"', "float64_value is of type double"),
        ("{thing.x}", "{thing.z}", "has {thing.z}"),
        ("goal.data = true", 'goal.data = "yes"', "data is of type boolean"),
        ("NestedMessage", "Nested", "ROS has no type"),
        ('"success"', '"ok"', "has no field ok"),
        ("{nested_field.float64_value}", "{left}", "has no field left"),
        ('action = "/drive"', "", "either an action or a service"),
        ('action = "/drive"', 'action = "my drive"', "my drive"),
        ("[skills.walk]", "[skills.wlak]", "wlak"),
        ("silence", "timeout", "unknown field `timeout`"),
    ],
)
def test_a_mistake_in_the_file_is_found_at_the_start(node, flat, tmp_path, right, wrong, error):
    text = (EXAMPLE / "hearth.toml").read_text().replace(right, wrong)
    (tmp_path / "robot.toml").write_text(text)
    with pytest.raises(BadInputError, match=error):
        RosWorld(node, mapping.read(tmp_path / "robot.toml"))
