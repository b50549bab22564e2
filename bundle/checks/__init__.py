"""Runs the built zips as their users would."""
