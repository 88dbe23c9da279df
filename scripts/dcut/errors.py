"""The one exception that users see, and a kind of it."""


class InputError(ValueError):
    """A file, option or design that cannot be analysed; the message names the cause."""


class TooFewError(InputError):
    """Too few samples are left for the question. Under `split_by`, that skips a level."""
