"""A meaning, in one home and conversation, to what is done or said about it."""
