"""The error that readers raise."""


class InputError(ValueError):
    """A user's file cannot be read. The message names the cause and the remedy."""
