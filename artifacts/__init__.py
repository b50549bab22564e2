"""The trained models and their manifest."""
