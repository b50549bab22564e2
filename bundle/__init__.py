"""Zips that install trea-edge on a machine with no connection."""
