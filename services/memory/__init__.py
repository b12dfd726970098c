"""Learns from each task, and recalls what bears on a new one."""
