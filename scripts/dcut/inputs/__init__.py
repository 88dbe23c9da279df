"""The user's files pass through `decoding`, `parsing` and `checks`; see `reading.read_inputs`."""
