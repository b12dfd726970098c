"""Other people's plans: reading them, finding their things, checking them and repairing them."""
