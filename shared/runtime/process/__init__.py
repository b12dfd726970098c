"""What makes a stage a process: its runtime, its keeper and its log."""
