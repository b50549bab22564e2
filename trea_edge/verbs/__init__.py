"""The verbs of the Python API. Each command is one of these."""
