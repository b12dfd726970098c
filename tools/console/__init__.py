"""The console: one page on loopback that shows what the agent does, and why."""
