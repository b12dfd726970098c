"""Turns a task's beliefs and goal into a problem for the planner. Start at problems.py."""
