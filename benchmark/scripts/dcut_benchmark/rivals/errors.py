"""The two ways in which a method gives no result. Neither counts as zero calls."""


class RivalUnavailableError(Exception):
    """The method cannot be run here, on any data."""


class RivalFailedError(Exception):
    """The method stopped on these data."""
