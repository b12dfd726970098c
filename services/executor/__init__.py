"""Dispatches each task's plan to its world, monitors what comes of it, and journals both.

stage.py takes the messages. dispatch.py moves one task on, and ending.py ends it safely.
"""
