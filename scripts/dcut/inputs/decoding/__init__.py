"""The first step: bytes become a `Grid`."""
