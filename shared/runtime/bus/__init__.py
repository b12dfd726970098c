"""Messages, their topics, and how they travel and are recorded."""
