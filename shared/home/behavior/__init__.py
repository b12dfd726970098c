"""BEHAVIOR-1K's activities, read from their BDDL as problems of the world `home`."""
