"""Settings, limits, and the agent's folders and stores."""
