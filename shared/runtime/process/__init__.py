"""What makes a stage a process: its runtime and its keeper."""
