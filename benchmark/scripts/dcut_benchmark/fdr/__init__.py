"""FDR and power on real samples, beside the standard tools."""
