"""Checks of our exports against the real programs that read them."""
