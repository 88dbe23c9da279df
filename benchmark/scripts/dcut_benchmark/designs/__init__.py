"""FDR, power and effect sizes in designs beyond two groups in blocks."""
