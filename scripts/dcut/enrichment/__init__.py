"""Gene sets that hold more calls than chance would put there."""
