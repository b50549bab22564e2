"""The built-in backbone: its inputs, its layers and its training."""
