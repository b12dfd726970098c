"""What every stage may import: messages, the bus client, settings and knowledge."""
