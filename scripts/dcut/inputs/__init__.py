"""Files and DataFrames become a checked sample sheet and table; see `reading.read_inputs`."""
