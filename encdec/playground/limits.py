"""The sizes that a run may have. They keep a step short enough to watch, also in a browser."""

MOST_UNITS = 128
MOST_STEPS = 200_000
MOST_SEED = 999_999
LOWEST_RATE, HIGHEST_RATE = 0.0001, 3.0
