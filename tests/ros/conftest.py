"""These tests need rclpy, so `make test-ros` runs them in an environment of their own."""

import os
import threading
from pathlib import Path

import pytest
import rclpy
from rclpy.executors import MultiThreadedExecutor

LOOPBACK = {
    "FASTDDS_DEFAULT_PROFILES_FILE": str(Path(__file__).with_name("loopback.xml")),
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "SYSTEM_DEFAULT",  # which leaves that profile as it is
    "ROS_DOMAIN_ID": str(1 + os.getpid() % 100),
}


@pytest.fixture(scope="session", autouse=True)
def ros(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name, value in LOOPBACK.items():
            patch.setenv(name, value)
        patch.setenv("ROS_LOG_DIR", str(tmp_path_factory.mktemp("ros")))
        rclpy.init()
        yield
        rclpy.shutdown()


@pytest.fixture
def node():
    """A node of the test's own, which is spun meanwhile."""
    made, executor = rclpy.create_node("test"), MultiThreadedExecutor(num_threads=3)
    executor.add_node(made)
    spinning = threading.Thread(target=executor.spin)
    spinning.start()
    yield made
    executor.shutdown()
    spinning.join()
    made.destroy_node()
