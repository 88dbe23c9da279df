"""The second step: a `Grid` becomes a `Sheet` or a `Table`."""
