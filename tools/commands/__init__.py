"""The `hearth` commands, a file for each."""
