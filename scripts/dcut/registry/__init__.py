"""Every attribute and method with its needs. Snakemake imports these, so they do without NumPy."""
