"""The one exception that stands for a user's mistake."""


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show as it is."""
