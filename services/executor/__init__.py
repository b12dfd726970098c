"""Dispatches each task's plan to its world, monitors what comes of it, and journals both.

stage.py takes the messages. decisions.py takes up a plan, dispatch.py sends its next step,
outcomes.py takes in what came of that, and ending.py ends the task safely.
"""
