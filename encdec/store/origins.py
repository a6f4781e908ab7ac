"""Where the sentences in a stored map, list of examples or record of learning came from.

Each of those files names its origin. Only what is known to be `GIVEN` is published by default.
"""

CORPUS = "corpus"  # the pairs that the model was trained or measured on
GIVEN = "given"  # a list that was given for the purpose, by the model's owner or by encdec
UNKNOWN = "unknown"  # the file does not say
