"""What the statistics run on: array types, compiled kernels, threads, progress and versions."""
