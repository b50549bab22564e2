"""`make skill`: the figures of the model card."""
