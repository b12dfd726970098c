"""What every process stands on: the bus, the keeper, settings and stores."""
