"""Offline 8-week dengue forecasts."""

__version__ = "0.1.0"
