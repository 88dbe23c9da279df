"""The third step: a `Sheet` or a `Table` is refused, or put in order with a note."""
