"""The largest inputs that are accepted. docs/limits.md lists them."""

from .faults import Fault, Place

SCENARIO_BYTES = 5_000_000
FILE_BYTES = 500_000_000
SAVED_BYTES = 4_000_000_000
NESTING = 40
VALUES = 2_000_000  # once aliases and variables are written out
ANIMALS = 100_000_000
CELLS = 100_000_000
CLASSES = 1_000
STATES = 30_000
BEHAVIOURS = 1_000
TRANSITIONS = 2_000_000  # pairs of a state and an available behaviour
ELEMENTS = 30_000
INTENSITIES = 20_000_000  # renditions times elements, in one task
RENDITIONS = 128  # of one stimulus, under the logistic rule
DRIVES = 6
WINDOW = 10_000
PHASES = 10_000


def at_most(limit: int, found: int, what: str, place: Place) -> None:
    if found > limit:
        raise Fault(place, f"{found:,} {what} are more than the limit of {limit:,}.")
