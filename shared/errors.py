"""Errors whose text is written for the user."""


class BadInputError(ValueError):
    """Input that is malformed or past a limit. A task that raises it ends `rejected`."""


class SetupError(RuntimeError):
    """Settings, a store or the installation are wrong, and trying again won't mend it."""
