"""Forecasts as tables and files."""
