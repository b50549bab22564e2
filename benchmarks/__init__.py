"""Timings, for the tables in the docs."""
