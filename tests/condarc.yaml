# A test that builds a shipped environment as it is fails here, and asks no other channel for anything.
custom_channels:
  bioconda: file:///not-for-tests
  nodefaults: file:///not-for-tests
