"""A sheet and a table become an experiment: samples, design, filter, normalisation, labellings."""
