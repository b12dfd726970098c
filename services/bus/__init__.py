"""Routes each message to a free stage, and to whoever listens."""
