"""What was done in states like this one."""
