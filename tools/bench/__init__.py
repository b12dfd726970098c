"""`hearth bench`: Hearth measured, beside a peer in the same run."""
