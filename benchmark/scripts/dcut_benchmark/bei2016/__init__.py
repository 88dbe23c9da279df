"""The experiments of Bei & Hong (2016), and their figures, tables and claims.

`plan` and `settings` run inside Snakemake and need only its own dependencies. The jobs of the rival
methods run without Numba, so `runs` and what it imports at the top must do without.
"""
