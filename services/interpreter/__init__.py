"""The interpreter, which turns a task's words into a goal, an answer or a question."""
