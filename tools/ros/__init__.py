"""`hearth ros`: a robot's ROS 2 actions, services and detections, served as Hearth's world."""
