"""The one exception that stands for a user's mistake."""

import os
import re
import shlex


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show as it is."""


def pasteable(argument: object) -> str:
    """For a suggested command. Double quotes mean the same in sh, cmd and PowerShell, and single ones do not."""
    text = str(argument)
    if re.fullmatch(r"[\w./:@-]+", text):
        return text
    return shlex.quote(text) if os.name != "nt" and re.search(r'["$`!\\]', text) else f'"{text}"'
