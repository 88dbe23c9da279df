"""The largest inputs that are accepted, far above real use."""

from dcut.errors import InputError

MAX_FEATURES = 5_000_000
MAX_SAMPLES = 10_000
MAX_CELLS = 10_000_000  # rows of a sheet that are summed into samples
MAX_VALUES = 500_000_000
MAX_LINE = 4_000_000  # characters
MAX_WORKBOOK = 500_000_000  # bytes
MAX_COUNT = 2**31 - 1  # R's largest integer
MAX_MAGNITUDE = 1e100  # sums of squares stay finite


def check_size(source: str, features: int, samples: int) -> None:
    """Refuse a table beyond the limits. Readers call this as they go, to stop early."""
    for size, limit, what in (
        (features, MAX_FEATURES, "features"),
        (features * samples, MAX_VALUES, "values (features × samples)"),
    ):
        if size > limit:
            raise InputError(f"{source} has more than the limit of {limit:,} {what}.")
